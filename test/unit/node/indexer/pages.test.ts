import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Addresses } from "../../../../src/core/documents/addresses.ts";
import { relate } from "../../../../src/node/indexer/pages/relate.ts";
import { siteOf } from "../../../support/marked-sites.ts";
import { holds } from "../../../support/property.ts";
import { manual, page, prose } from "../../../support/sites.ts";

describe("breadcrumbs", () => {
  const crumbsOf = (markup) =>
    siteOf({
      "index.html": page("Acme", ""),
      "guide/index.html": page("Folder's title", ""),
      "guide/lamps.html": `${markup}<main><h1>Lamps</h1></main>`,
    }).pages["guide/lamps.html"].breadcrumbs;

  test.each(
    Object.entries({
      Docusaurus: `<nav aria-label="Breadcrumbs"><ul><li><a href="/proj/"><svg/></a><li><a href="/proj/guide">Guide</a>
        <li><span>Light</span><li><span>Lamps, in short</span></ul></nav>`,
      "Read the Docs": `<ul class="wy-breadcrumbs"><li><a href="../index.html">Docs</a> &raquo;<li><a href="index.html">Guide</a> &raquo;
        <li><a href="light.html">Light</a> &raquo;<li>Lamps<li class="wy-breadcrumbs-aside"><a href="x.txt">Source</a></ul>`,
      Sphinx: `<div class="related"><ul><li class="right"><a href="n.html">next</a><li class="nav-item"><a href="../index.html">Acme</a> &#187;
        <li class="nav-item"><a href="index.html">Guide</a> &#187;<li class="nav-item"><a href="light.html">Light</a> &#187;
        <li class="nav-item nav-item-this"><a href="">Lamps</a></ul></div>`,
      "plain links": `<div class="has-breadcrumbs"><h2>Shop</h2><p id="breadcrumbs"><a href="https://acme.example/">Acme</a> /
        <a href="./">Guide</a> / <a href="#">Light</a> / <a href="lamps">This page</a></p></div>`,
      "JSON-LD": `<script type="application/ld+json">{not json</script><script type="application/ld+json">{"@graph": [{"@type": "BreadcrumbList",
        "itemListElement": [{"position": 3, "item": {"@id": "/light", "name": "Light"}}, {"position": 1, "name": "Acme", "item": "https://acme.example/"},
        {"position": 2, "name": "Guide", "item": "https://acme.example/guide/"}, {"position": 4, "name": "Lamps"}]}]}</script>`,
    }),
  )("come from the markup of %s, without home and the page", (_, markup) => {
    expect(crumbsOf(markup)).toEqual(["Guide", "Light"]);
  });

  test("are the last three, and short", () => {
    const links = ["A", "B", "C", "long ".repeat(30)].map((text, at) => `<a href="${at}.html">${text}</a>`);
    expect(crumbsOf(`<nav class="breadcrumb">${links.join("")}</nav>`)).toEqual([
      "B",
      "C",
      `${"long ".repeat(12).trim()}…`,
    ]);
  });

  test("follow links up, and end at a loop", () => {
    const up = (href) => `<link rel="up" href="${href}">`;
    const { pages } = siteOf({
      "index.html": page("Acme", ""),
      "part.html": page("Part", "", up("index.html")),
      "chapter.html": page("Chapter", '<a accesskey="u" href="part.html#top">Up</a>'),
      "section.html": page("Section", "", up("chapter.html")),
      "a.html": page("A", "", up("b.html")),
      "b.html": page("B", "", up("a.html")),
    });
    expect(pages["section.html"].breadcrumbs).toEqual(["Part", "Chapter"]);
    expect(pages["a.html"].breadcrumbs).toEqual(["B"]);
  });

  test("otherwise name the folders' index pages, but for a translation's home and pages that are dropped", () => {
    const { pages } = siteOf({
      "index.html": page("Acme", ""),
      "pt-BR/index.html": page("Início", ""),
      "pt-BR/guide.html": page("Guia", ""),
      "pt-BR/guide/os/index.html": page("Sistemas", ""),
      "pt-BR/guide/os/draft/index.html": page("Rascunho", "", '<meta name="robots" content="noindex">'),
      "pt-BR/guide/os/draft/linux/index.html": page("Linux", ""),
    });
    expect(pages["pt-BR/guide/os/draft/linux/index.html"].breadcrumbs).toEqual(["Guia", "Sistemas"]);
    expect(pages["pt-BR/guide.html"].breadcrumbs).toBeUndefined();
  });
});

describe("versions", () => {
  test("are sibling folders with the same pages, newest first, and other pages are in all", () => {
    const { versions, pages } = siteOf({
      ...manual("docs/v1.9/", ["index", "install"]),
      ...manual("docs/v1.10/"),
      ...manual("docs/latest/", ["index", "install", "usage", "plugins"]),
      ...manual("docs/dev/", ["index", "contributing", "testing"]),
      "about.html": page("About", "us"),
    });
    expect(Object.entries(versions)).toEqual([
      ["latest", ["docs/latest/"]],
      ["v1.10", ["docs/v1.10/"]],
      ["v1.9", ["docs/v1.9/"]],
    ]);
    expect(pages["docs/latest/plugins.html"].metadata).toEqual({ version: ["latest"] });
    expect(pages["docs/latest/plugins.html"].breadcrumbs).toBeUndefined();
    expect(pages["about.html"].metadata).toEqual({ version: ["latest", "v1.10", "v1.9"] });
  });

  test("may be bare numbers, where the pages are plainly the same", () => {
    expect(siteOf({ ...manual("14/"), ...manual("15/") }).versions).toEqual({ 14: ["14/"], 15: ["15/"] });
  });

  test.each(["docs/", ""])("may have the current one at the top, in '%s', as Docusaurus does", (top) => {
    const { versions, pages } = siteOf({
      ...manual(top, undefined, '<meta name="docusaurus_version" content="2.0">'),
      ...manual(`${top}1.0/`),
      ...manual(`${top}next/`),
      "blog/hello.html": page("Hello", "world"),
    });
    expect(Object.entries(versions)).toEqual([
      ["next", [`${top}next/`]],
      ["2.0", [top]],
      ["1.0", [`${top}1.0/`]],
    ]);
    expect(pages[`${top}usage.html`].metadata.version).toEqual(["2.0"]);
    expect(pages["blog/hello.html"].metadata.version).toHaveLength(3);
  });

  test("a manual that lacks a version is found under it by its newest", () => {
    const { versions, pages } = siteOf(
      Object.assign(
        {},
        ...["en/v1/", "en/v2/", "en/v3/", "de/v1/", "de/v2/"].map((folder) => manual(folder)),
      ),
    );
    expect(versions.v1).toEqual(["de/v1/", "en/v1/"]);
    expect(["de/v2/", "de/v1/"].map((folder) => pages[`${folder}usage.html`].metadata.version)).toEqual([
      ["v2", "v3"],
      ["v1"],
    ]);
  });

  const twice = (names, files) => Object.assign({}, ...names.map(files));
  test.each(
    Object.entries({
      "a blog's years": twice(["2023", "2024"], (year) => ({
        [`${year}/index.html`]: page("Archive", prose("archive")),
        [`${year}/01/index.html`]: page("January", prose(`january${year}`)),
        [`${year}/review.html`]: page("The year in review", prose(`review${year}`)),
      })),
      "pages of a list": twice(["2", "3"], (number) => ({
        [`page/${number}/index.html`]: page("Acme", prose("list")),
      })),
      "release notes": twice(["v1.0", "v1.1"], (name) => ({
        [`${name}/index.html`]: page(`Release ${name}`, prose("template")),
        [`${name}/notes.html`]: page("Release notes", prose(name)),
      })),
      "error codes": twice(["401", "403"], (code) => ({
        [`errors/${code}/index.html`]: page(`Error ${code}`, prose("error")),
        [`errors/${code}/fix.html`]: page(`Fixing ${code}`, prose("fix")),
      })),
      "numbered lessons": twice(["1.1", "1.2"], (number, at) => ({
        [`${number}/index.html`]: page(["Loops", "Lists"][at], prose(number)),
      })),
      "a part for developers": { ...manual(""), "dev/install.html": page("install", prose("compiler")) },
      "one folder": { ...manual("api/v1/"), "api/index.html": page("index", prose("index")) },
    }),
  )("are not %s", (_, files) => {
    const { versions, documents } = siteOf(files);
    expect([
      versions,
      documents.filter(({ metadata, duplicateCluster }) => metadata || duplicateCluster),
    ]).toEqual([{}, []]);
  });

  test("can be given, or switched off, or left to the pages' own key", () => {
    const given = { new: "/", old: "./archive" };
    const { versions, pages } = siteOf({ ...manual(""), ...manual("archive/") }, { versions: given });
    expect(versions).toEqual({ new: [""], old: ["archive/"] });
    expect(pages["usage.html"].duplicateCluster).toBeGreaterThan(0);
    expect(pages["archive/usage.html"]).toMatchObject({
      metadata: { version: ["old"] },
      duplicateCluster: pages["usage.html"].duplicateCluster,
    });
    expect(() => siteOf(manual(""), { versions: given })).toThrow(
      '"old" has no page of its own in "archive/"',
    );

    const files = { ...manual("v1/"), ...manual("v2/") };
    expect(siteOf(files, { versions: false }).versions).toEqual({});
    const own = siteOf({ ...files, "a.html": '<p data-inkling-filter="version">LTS' });
    expect([own.versions, own.pages["a.html"].metadata]).toEqual([{}, { version: ["LTS"] }]);
  });
});

describe("duplicates", () => {
  const clustersOf = (documents) => {
    const numbers = new Set(documents.flatMap(({ duplicateCluster }) => duplicateCluster ?? []));
    return Array.from(numbers, (number) =>
      documents.filter(({ duplicateCluster }) => duplicateCluster === number).map(({ id }) => id),
    );
  };

  test("join a page's versions and untranslated copies, unless it was rewritten or translated", () => {
    const { documents } = siteOf({
      "v1/install.html": page("Install", `${prose("install")} on version 1`),
      "v2/install.html": page("Install", `${prose("install")} on version 2, or later`),
      "v1/usage.html": page("Usage", prose("old")),
      "v2/usage.html": page("Usage", prose("new")),
      "faq.html": page("Questions", prose("question")),
      "de/faq.html": page("Fragen", prose("question")).replace('"en"', '"de"'),
      "faq.pt-BR.html": page("Perguntas", prose("question")),
      "fr/faq.html": page(
        "Questions",
        `${prose("question").slice(0, 300)} ${prose("français").slice(0, 300)}`,
      ),
    });
    expect(clustersOf(documents)).toEqual([
      ["de/faq.html", "faq.html", "faq.pt-BR.html"],
      ["v1/install.html", "v2/install.html"],
    ]);
  });

  test("never join pages that are only made from one template", () => {
    const pairs = [
      ["errors/4021.html", "errors/4012.html"],
      ["errors/no-data/index.html", "errors/no-file/index.html"],
      ["sdk/js/open.html", "sdk/go/open.html"],
      ["Series.lt.html", "Series.ne.html"],
      ["operators/lt/index.html", "operators/ne/index.html"],
    ];
    const { documents } = siteOf(
      Object.fromEntries(pairs.flat().map((path) => [path, page(path, prose("same"))])),
    );
    expect([documents.length, clustersOf(documents)]).toEqual([10, []]);
  });

  test("are exactly the copies of one text at one path", () => {
    const copies = fc.uniqueArray(
      fc.record({
        folder: fc.constantFrom("", "de/", "fr/", "zh-CN/"),
        path: fc.constantFrom("a", "b", "c/d"),
        text: fc.nat(2),
      }),
      { selector: ({ folder, path }) => folder + path, minLength: 4 },
    );
    holds(
      fc.property(copies, (copies) => {
        const pages = copies.map(({ folder, path, text }) => ({
          id: `${folder}${path}.html`,
          title: "T",
          sections: [{ headings: [], anchor: "", text: prose(`text${text}_`) }],
          hints: { filters: [], sorts: [] },
        }));
        const { documents } = relate(pages, new Addresses([]), {});
        for (const [at, a] of copies.entries()) {
          for (const [other, b] of copies.slice(0, at).entries()) {
            const isJoined =
              documents[at].duplicateCluster > 0 &&
              documents[at].duplicateCluster === documents[other].duplicateCluster;
            expect(isJoined).toBe(a.path === b.path && a.text === b.text);
          }
        }
      }),
    );
  });
});

test.each([
  [
    ["./", "guide/", "faq.html"],
    ["faq.html", "guide/", ""],
  ],
  [
    ["index.html", "guide/index.html#top", "faq.html"],
    ["faq.html", "guide/index.html", "index.html"],
  ],
  [
    ["/", "/base/guide/index.html"],
    ["faq.html", "guide/index.html", ""],
  ],
  [
    ["/guide/", "/faq"],
    ["faq", "guide/", ""],
  ],
  [
    ["/guide", "/faq?a"],
    ["faq", "guide", ""],
  ],
  [["https://elsewhere.example/faq"], ["faq.html", "guide/", ""]],
])("a site that links to %j gets the addresses %j", (hrefs, urls) => {
  const nav = `<nav>${hrefs.map((href) => `<a href="${href}">Go</a>`).join("")}</nav>`;
  const files = { "index.html": `${nav}Home`, "faq.html": "Questions", "guide/index.html": "Guide" };
  expect(siteOf(files).documents.map(({ url }) => url)).toEqual(urls);
  expect(siteOf(files, { linkStyle: "slash" }).documents.map(({ url }) => url)).toEqual([
    "faq.html",
    "guide/",
    "",
  ]);
});
