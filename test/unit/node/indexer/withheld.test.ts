import { symlinkSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { describeLeftOut } from "../../../../src/node/indexer/left-out.ts";
import { readPages } from "../../../../src/node/indexer/pages/pages.ts";
import { folderOf } from "../../../support/cli.ts";
import { siteOf } from "../../../support/marked-sites.ts";

const pagesAt = (...paths) => Object.fromEntries(paths.map((path) => [path, `<p>Text of ${path}`]));
const idsOf = (list) => list.map(({ id }) => id);

describe("a pattern of exclude", () => {
  const DRAFTS = ["my drafts/a.html", "my drafts/old/b.html"];
  const site = folderOf(
    pagesAt("index.html", "my drafts-not.html", "faq.html", "a/index.html", "a/(café)/c.html", ...DRAFTS),
  );
  const excluded = (pattern) => idsOf(readPages(site, { exclude: [pattern] }).dropped);

  test.each([
    ...[
      "%",
      "%/",
      "/%",
      "./%",
      "/%/**",
      "%/*",
      "%\\**",
      ".\\%\\",
      "'%/**'",
      '"%"',
      " % ",
      "**/%",
      "MY DRAFTS",
    ],
    ...[
      "SITE/%",
      "./SITE/%/**",
      "SITE\\%",
      "WHOLE/%/",
      "WAY/%",
      "my%20drafts/",
      "https://example.org/my%20drafts/",
    ],
  ])("names a folder as %j", (form) => {
    const pattern = form
      .replace(/%(?!20)/, "my drafts")
      .replace("SITE", basename(site))
      .replace("WHOLE", site)
      .replace("WAY", relative(".", site));
    expect(excluded(pattern)).toEqual(DRAFTS);
  });

  test.each([
    ["index.html", ["index.html"]],
    ["/faq", ["faq.html"]],
    ["old", ["my drafts/old/b.html"]],
    ["b.html", ["my drafts/old/b.html"]],
    ["a/(café)/**", ["a/(café)/c.html"]],
    ["(café)".normalize("NFD"), ["a/(café)/c.html"]],
    ["!{a,my drafts}/**", ["faq.html", "index.html", "my drafts-not.html"]],
  ])("%j leaves out %j", (pattern, ids) => {
    expect(excluded(pattern)).toEqual(ids);
  });

  test.each(["darfts", "/old", `${basename(site)}/**`])("that matches nothing is named: %j", (pattern) => {
    const read = readPages(site, { exclude: ["faq.html", pattern] });
    expect(describeLeftOut(read).at(-1)).toContain(`"${pattern}" of --exclude matches nothing`);
    expect(idsOf(read.dropped)).toEqual(["faq.html"]);
  });

  test("holds for a link to what it leaves out", () => {
    const linked = folderOf({ "index.html": "Home", "drafts/plan.txt": "<p>secret" });
    symlinkSync("drafts/plan.txt", join(linked, "plan.html"));
    expect(idsOf(readPages(linked, { exclude: ["drafts"] }).documents)).toEqual(["index.html"]);
  });
});

describe("a site's own settings", () => {
  const PAGES = pagesAt("index.html", "staff.html", "staff/index.html", "staff/open/a.html");
  const FOLDER = ["staff/index.html", "staff/open/a.html"];
  const LOGIN = "AuthType Basic\r\nAuthUserFile /etc/users\r\n  Require valid-user\r\n";
  const closed = (settings, options) => idsOf(siteOf({ ...PAGES, ...settings }, options).dropped);

  test.each([
    [LOGIN, FOLDER],
    ["\ufeffrequire  all  denied", FOLDER],
    ["Require ip 10.0.0.0/8", FOLDER],
    ["Order deny,allow\nDeny from all\nAllow from 10.1", FOLDER],
    ["Order allow,deny\nAllow from 10.1", FOLDER],
    ["<IfModule mod_authz_core.c>\nRequire all denied\n</IfModule>", FOLDER],
    ["<Limit GET POST>\nRequire user ann\n</Limit>", FOLDER],
    ["<RequireAll>\nRequire all granted\nRequire group staff\n</RequireAll>", FOLDER],
    ['<FilesMatch "^a\\.html$">\nRequire all denied\n</FilesMatch>', ["staff/open/a.html"]],
    [`${LOGIN}<Files index.html>\nRequire all granted\n</Files>`, ["staff/open/a.html"]],
    ["# Require valid-user\nOptions -Indexes", []],
    ['<Files ".ht*">\nRequire all denied\n</Files>', []],
    ["<LimitExcept GET POST>\nDeny from all\n</LimitExcept>", []],
    ["<RequireAll>\nRequire all granted\nRequire not ip 10.1\n</RequireAll>", []],
    ["Order allow,deny\nAllow from all\nDeny from 10.1", []],
  ])("a folder's .htaccess of %j closes %j", (text, ids) => {
    expect(closed({ "staff/.htaccess": text })).toEqual(ids);
  });

  test.each([
    [
      { "staff/.htaccess": LOGIN, "staff/open/.htaccess": "Satisfy any\nAllow from all" },
      ["staff/index.html"],
    ],
    [{ ".htaccess": LOGIN }, []],
    [{ ".htaccess": LOGIN, "staff/.htaccess": "Require user ann" }, FOLDER],
    [{ ".htaccess": `<Files staff.html>\n${LOGIN}</Files>` }, ["staff.html"]],
    [{ "robots.txt": "User-agent: *\nDisallow: /staff/" }, FOLDER],
    [
      { "robots.txt": "\ufeffuser-agent: *\r\ndisallow: /staff # all\r\nallow: /staff/open" },
      ["staff.html", "staff/index.html"],
    ],
    [{ "robots.txt": "User-agent: *\nDisallow: /" }, []],
    [{ "robots.txt": "User-agent: *\nDisallow: /* # staging\nDisallow: /staff/" }, FOLDER],
    [{ "robots.txt": "User-agent: GPTBot\nDisallow: /staff/" }, []],
    [{ _headers: "/*\n  X-Frame-Options: DENY\n/staff/open/*\n  Basic-Auth: a:b" }, ["staff/open/a.html"]],
    [{ _headers: "/*\n  Basic-Auth: a:b" }, []],
    [{ _redirects: "/old /new 301\n/staff/* 200! Role=admin" }, FOLDER],
    [
      {
        "staticwebapp.config.json": JSON.stringify({
          routes: [{ route: "/staff/open/*" }, { route: "/staff*", allowedRoles: ["authenticated"] }],
        }),
      },
      ["staff.html", "staff/index.html"],
    ],
    [
      {
        "staff/web.config": '<configuration><authorization><deny users="?"/></authorization></configuration>',
      },
      FOLDER,
    ],
    [
      {
        "web.config":
          '<location path="staff/open"><authorization><add accessType="Deny" users="?"/></authorization></location>',
      },
      ["staff/open/a.html"],
    ],
    [{ "web.config": '<authorization><deny users="?"/></authorization>' }, []],
  ])("%j closes %j", (settings, ids) => {
    expect(closed(settings)).toEqual(ids);
  });

  test("each kind is kept only when it is asked for, and the summary counts the others", () => {
    const settings = {
      "robots.txt": "User-agent: *\nDisallow: /staff.html",
      "staff/.htaccess": LOGIN,
      "_drafts/a.html": "Soon",
    };
    expect(closed(settings, { keep: ["protected", "draft"] })).toEqual(["staff.html"]);
    expect(describeLeftOut(siteOf({ ...PAGES, ...settings }))).toEqual([
      "Dropped 4 pages (draft: 1; disallowed by robots.txt: 1; protected by .htaccess: 2). --list-dropped names them.",
    ]);
  });
});

test("a record that is a draft is dropped", () => {
  const records = ["true", "false"].map((draft) => ({
    url: draft,
    format: "markdown",
    text: `---\ndraft: ${draft}\n---\nText`,
  }));
  expect(readPages(undefined, { records })).toMatchObject({
    documents: [{ id: "false" }],
    dropped: [{ id: "true", reason: "draft" }],
  });
});
