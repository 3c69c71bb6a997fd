import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { slug } from "github-slugger";
import { Marked } from "marked";
import { transform } from "sucrase";
import { build } from "vite";
import { describe, expect, onTestFinished, test } from "vitest";
import { program } from "../../src/node/cli/program.ts";
import { DEFAULT_MODELS } from "../../src/node/models/model-source.ts";
import { visit } from "../support/browser.ts";
import { launchChromium } from "../support/chromium.ts";
import { CACHE, CLI, folderOf, idsOf, search } from "../support/cli.ts";
import { documentOf } from "../support/marked-sites.ts";
import { installPackage } from "../support/package.ts";
import { NPM_SITE, page } from "../support/sites.ts";

const PAGES = [
  "README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

function tokensOf(path, type) {
  const [marked, found] = [new Marked(), []];
  marked.walkTokens(
    marked.lexer(readFileSync(path, "utf8")),
    (token) => void (token.type === type && found.push(token)),
  );
  return found;
}

const BLOCKS = PAGES.flatMap((path) =>
  tokensOf(path, "code").map(({ lang, text }) => ({ path, lang, text })),
);
const blockOf = (path, lang) => BLOCKS.find((block) => block.path === path && block.lang === lang).text;
const SCRIPTS = BLOCKS.filter(({ lang }) => lang === "js" || lang === "ts");

/** Has the pages and queries that the examples speak of. */
const project = installPackage(
  folderOf({
    "dist/git-reset.html": page("git reset", "<p>Undo the last commit. Try --dry-run first."),
    "dist/git-revert.html": page("git revert", "<p>Undo a commit with a new one."),
    "dist/git-push.html": page("git push", "<p>Prefer --force-with-lease."),
    // Outside English the model's vocabulary is left out, which keeps each build short.
    "inkling.config.json": JSON.stringify({ language: "fi", embedder: DEFAULT_MODELS.english }),
    "queries.csv": blockOf("docs/evaluation.md", "csv"),
  }),
);
const node = (...args) =>
  promisify(execFile)(process.execPath, args, {
    cwd: project,
    env: { ...process.env, INKLING_CACHE: CACHE },
  });

describe("commands", () => {
  const lines = BLOCKS.filter(({ lang }) => lang === "sh").flatMap(
    ({ text }) => text.match(/^inkling .*?(?= +#|$)/gm) ?? [],
  );
  const commands = [...new Set(lines)].map((line) => [
    line,
    line
      .match(/"[^"]*"|\S+/g)
      .slice(1)
      .map((word) => word.replaceAll('"', "")),
  ]);

  test.each(commands)("%s is understood", (_, args) => {
    const inkling = program();
    const called = [];
    for (const command of inkling.commands)
      command.exitOverride().action(() => void called.push(command.name()));
    inkling.exitOverride().parse(args, { from: "user" });
    expect(called).toEqual([args[0]]);
  });

  test("those that need only a small site and the default models succeed", async () => {
    await node(CLI, "index", "dist");
    for (const copy of ["docs", "site", "old-dist"])
      cpSync(join(project, "dist"), join(project, copy), { recursive: true });
    const runnable = commands.filter(([line]) =>
      /^inkling (index|search|eval|models) (dist|docs|site|public\S*)(?!\S|.* --(embedder|reranker) )/.test(
        line,
      ),
    );
    expect(runnable.length).toBeGreaterThan(8);
    for (const [line, args] of runnable)
      expect((await node(CLI, ...args)).stdout, line).toMatch(/Indexed|Wrote|git-reset|nDCG/i);
  });

  test("every flag is in the manual", () => {
    const manual = PAGES.map((path) => readFileSync(path, "utf8")).join();
    const flags = program().commands.flatMap(({ options }) => options.map(({ long }) => long));
    expect(flags.filter((flag) => !new RegExp(`${flag}(?![\\w-])`).test(manual))).toEqual([]);
  });
});

test("the scripts for a page run, and their searches find something", async () => {
  const examples = SCRIPTS.filter(({ text }) => /\bawait /.test(text) && !/from "(?!\/inkling\/)/.test(text));
  expect(examples.length).toBeGreaterThan(6);
  // What an example may take from those before it.
  const setting = `import { openCollection, openSite } from "/inkling/inkling.js";
    const [site, notes, other] = await Promise.all([openSite(), openCollection("notes"), openCollection("other")]);
    Object.assign(window, { site, notes, other, openSite, openCollection, render() {} });`;
  const modules = [
    setting,
    ...examples.map(({ text }) => transform(text, { transforms: ["typescript"] }).code),
  ];

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { tab, host, problems } = await visit(browser, NPM_SITE);
  host.intercept = (url, response) =>
    url.startsWith("/example/") &&
    response
      .writeHead(200, { "content-type": "text/javascript" })
      .end(
        `${modules[url.split("/")[2]]}\nexport const found = typeof hits === "undefined" || hits.length > 0;`,
      );
  for (const [at, module] of modules.entries())
    expect(await tab.evaluate(`import("/example/${at}").then(({ found }) => found, String)`), module).toBe(
      true,
    );
  expect(problems).toEqual([]);
});

test("the scripts for Node index what they are given", async () => {
  const [first, second] = ["docs/node.md", "docs/moving.md"].map((path) => blockOf(path, "js"));
  folderOf({ "first.js": `${first}\nconsole.log(hits[0].url);`, "second.js": second }, project);
  expect((await node("first.js")).stdout).toMatch(/Indexed 5 pages.*\n\/shop\/lamp\n$/s);
  await node("second.js");
  expect(idsOf(await search(join(project, "public"), "reset"))).toEqual(["posts/undo"]);
});

test("the Vite config builds a site with search", async () => {
  const { text } = SCRIPTS.find(({ text }) => text.includes("inkling-search/vite"));
  const root = folderOf(
    {
      "vite.config.js": text,
      "index.html": page("Lamps", "wick"),
      "public/drafts/a.html": page("Draft", "wick"),
    },
    join(project, "app"),
  );
  process.env.INKLING_CACHE = CACHE;
  await build({ root, logLevel: "error" });
  expect(idsOf(await search(join(root, "dist"), "wick"))).toEqual(["index.html"]);
});

test("the marked page gives what its attributes say", () => {
  expect(documentOf(blockOf("docs/indexing.md", "html"))).toMatchObject({
    title: "Oil lamps",
    details: { author: "Ann", image: "img/lamp.png" },
    metadata: { section: ["Guides"], author: ["Ann"], date: "2027-05-01" },
  });
});

test("a recipe is shown as it is tried", () => {
  const shown = [
    ...readFileSync("docs/generators.md", "utf8").matchAll(/\(\.\.\/(recipes\/\S+)\):\n\n```\w+\n(.*?)```/gs),
  ];
  expect(shown.length).toBeGreaterThan(6);
  for (const [, path, text] of shown) expect(text, path).toBe(readFileSync(path, "utf8"));
});

test("every link leads to a file, and to a heading of it", () => {
  const isBroken = (from, href) => {
    const [file, anchor] = href.split("#");
    const path = file ? join(dirname(from), file) : from;
    if (!existsSync(path)) return true;
    return !!anchor && !tokensOf(path, "heading").some(({ text }) => slug(text) === anchor);
  };
  const broken = PAGES.flatMap((path) =>
    [...tokensOf(path, "link"), ...tokensOf(path, "image")]
      .filter(({ href }) => !/^\w+:/.test(href) && isBroken(path, href))
      .map(({ href }) => `${path}: ${href}`),
  );
  expect(broken).toEqual([]);
});
