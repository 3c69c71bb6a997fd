/** What is learnt from a site as a whole. No class name here means anything to the indexer. */
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readPages } from "../../../../src/node/indexer/pages/pages.ts";
import { warningsOf } from "../../../../src/node/indexer/warnings.ts";
import { folderOf } from "../../../support/cli.ts";
import { allText, searchedSite, siteOf } from "../../../support/marked-sites.ts";
import { holds } from "../../../support/property.ts";
import { page } from "../../../support/sites.ts";

const POSTS = {
  Kimchi: "Salt the cabbage overnight, rinse it, and pack it into a jar with chilli paste.",
  Bread: "Knead the dough for ten minutes and let it rise overnight in a cool room.",
  Tomatoes: "Plant the seedlings in late spring and water them at the roots each morning.",
  Chess: "Control the centre early, and move each piece only once in the opening.",
};
const TITLES = Object.keys(POSTS);
const pathOf = (title) => `posts/${title.toLowerCase()}/`;
const linkTo = (title, base = "/") => `<a href="${base}${pathOf(title)}">${title}</a>`;
const blog = (make, titles = TITLES) =>
  Object.fromEntries(
    titles.map((title, at) => [`${pathOf(title)}index.html`, make(title, `<p>${POSTS[title]}</p>`, at)]),
  );
const read = ({ documents }) => documents.map((document) => [document.title, allText(document)]).sort();
const CLEAN = Object.entries(POSTS).sort();

describe("the frame and the site's name", () => {
  test.each(
    Object.entries({
      "a banner that is an <h1>": (title, text) =>
        `<title>${title} | Acme</title><div><h1>Acme</h1><p>Notes of a cook</p></div><div><h2>${title}</h2>${text}</div>`,
      "nothing but a <title>": (title, text) =>
        `<title>Acme 2.1: ${title}</title>${text}<div class="x">Subscribe now</div>`,
      "a name in brackets": (title, text) => `<title>${title} (Acme Manual)</title>${text}`,
      "numbered headings": (title, text, at) =>
        `<title>Acme: ${title}</title><h2>Appendix ${"ABCD"[at]} ${title}</h2>${text}`,
      "sections that are <h1>": (title, text) =>
        `<title>${title}</title><h1>1. ${text.slice(3, 7)}</h1>${text}<h1>2. End</h1>`,
      "one <title> for all": (title, text) => `<title>Acme</title><h3>${title}</h3>${text}`,
      "no <title> and no heading": (title, text) =>
        `<div class="a">Acme</div><div class="b">${title}</div>${text}`,
      "a table for a layout": (title, text) =>
        `<title>${title}</title><table><tr><td><h3>Menu</h3>${TITLES.map((each) => linkTo(each)).join("<br>")}<td><h1>${title}</h1>${text}</table>`,
      "a heading outside <main>": (title, text) =>
        `<title>${title} - Acme</title><h1>${title}</h1><main>${text}</main>`,
      "a pager and a plea inside <main>": (title, text, at) =>
        page(
          title,
          `${text}<div>Next: ${linkTo(TITLES[(at + 1) % 4])}</div><section><h2>Like it?</h2><p>Buy me a tea.</p></section>`,
        ),
      "a pager that names its neighbours": (title, text, at) =>
        page(
          title,
          `${text}<div><a href="../${TITLES[(at + 1) % 4].toLowerCase()}/">Next: ${TITLES[(at + 1) % 4]}</a> <a href="../chess/">Last</a></div>`,
        ),
    }),
  )("are found on a site with %s", (_, make) => {
    expect(read(siteOf(blog(make)))).toEqual(CLEAN);
  });

  test("and on a site of two pages, or of one", () => {
    const make = (title, text) =>
      `<title>${title} | Acme</title><header><h1><a href="/">Acme</a></h1></header><h2>${title}</h2>${text}`;
    expect(
      read(siteOf(blog((...parts) => `${make(...parts)}<div>© Acme</div>`, ["Bread", "Chess"]))),
    ).toEqual(CLEAN.slice(0, 2));
    expect(read(siteOf(blog(make, ["Bread"])))).toEqual(CLEAN.slice(0, 1));
  });

  test("each language or folder may have its own", () => {
    const inFolder = (folder) =>
      Object.entries(
        blog((title, text) =>
          page(title, `${text.replace("<p>", `<p>${folder} `)}<div>Footer of ${folder}</div>`),
        ),
      ).map(([path, html]) => [`${folder}/${path}`, html]);
    const { documents } = siteOf(Object.fromEntries(["a", "b", "c"].flatMap(inFolder)));
    expect([documents.length, documents.map(allText).join().includes("Footer")]).toEqual([12, false]);
  });

  test.each([
    ["a plain paragraph among the page's own", (title, text) => page(title, `${text}<p>Serve warm.</p>`)],
    ["all that the pages say", (title) => page(title, "<div>Serve warm.</div>")],
    [
      "within the owner's body",
      (title, text) => page(title, `<div data-inkling-body>${text}<div>Serve warm.</div></div>`),
    ],
    ["a heading over text of the page's own", (title, text) => page(title, `<h2>Serve warm.</h2>${text}`)],
  ])("what recurs stays if it is %s", (_, make) => {
    expect(
      siteOf(blog(make)).documents.map((document) =>
        JSON.stringify(document.sections).includes("Serve warm."),
      ),
    ).toEqual(Array(4).fill(true));
  });

  test("text that most products share stays, where the others have their own in its place", async () => {
    const product = (_, at) => [
      `p${at}.html`,
      page(
        `Bolt ${at}`,
        `<p>Size ${at}</p><div class="d">${at < 6 ? "Stainless steel" : `Zinc ${at}`}</div>`,
      ),
    ];
    const { found } = await searchedSite(Object.fromEntries(Array.from({ length: 10 }, product)));
    expect(await found("stainless")).toHaveLength(6);
  });

  test("one page's own header, and its own copy of the footer's text, stay", async () => {
    const own = '<header class="hero">Tapas</header><div class="at">Harbour Street</div>';
    const { found } = await searchedSite(
      blog(
        (title, text) =>
          `<header>Menu of ${title}</header><h1>${title}</h1>${title === "Bread" ? own : ""}${text}<div class="end">Harbour Street</div>`,
      ),
    );
    expect(await Promise.all(["tapas", "harbour", "menu"].map(found))).toEqual([
      ["posts/bread/index.html"],
      ["posts/bread/index.html"],
      [],
    ]);
  });

  test("whatever the template, no word of a page's own prose is lost", () => {
    const part = fc.constantFrom(
      "<div>",
      "</div>",
      "<div class=a>",
      "<p>Shared words",
      "<h2>Shared</h2>",
      "<h1>Acme</h1>",
      "<ul><li>",
      "</ul>",
      "<table><tr><td>",
      "</table>",
      `<div>${linkTo("Chess")}</div>`,
      "<section>",
    );
    const template = fc.array(part, { maxLength: 8 }).map((parts) => parts.join(""));
    holds(
      fc.property(template, template, (before, after) => {
        const { documents } = siteOf(
          blog((title, text) => `<title>${title} | Acme</title>${before}${text}${after}`),
        );
        expect(
          TITLES.filter((title) => documents.some((document) => allText(document).includes(POSTS[title]))),
        ).toEqual(TITLES);
      }),
      60,
    );
  });
});

describe("listings", () => {
  const posts = blog((title, text) =>
    page(
      title,
      `${text}<p>Tags: <a href="/tags/food/">fermenting</a></p>`.replace(
        "fermenting",
        title === "Kimchi" ? "fermenting" : "other",
      ),
    ),
  );
  const cards = {
    links: (title) => `<li><time>1 May 2026</time> ${linkTo(title)}`,
    teasers: (title) =>
      `<article><h2>${linkTo(title)}</h2><p>${POSTS[title].slice(0, 60)}…</p><a href="/${pathOf(title)}">Read more</a></article>`,
    "cards that are links": (title) =>
      `<a href="/${pathOf(title)}"><h2>${title}</h2><p>${POSTS[title]}</p></a>`,
    "cards under an empty link": (title) =>
      `<article><h2>${title}</h2><p>${POSTS[title]}</p><a aria-label="To ${title}" href="/${pathOf(title)}"></a></article>`,
  };

  test.each(Object.entries(cards))("of %s are dropped, and the post wins", async (_, card) => {
    const list = (title, titles, intro = "") => page(title, intro + titles.map(card).join(""));
    const { reasons, found } = await searchedSite({
      ...posts,
      "index.html": list("My blog", TITLES),
      "posts/index.html": list("Posts", TITLES),
      "page/2/index.html": list("My blog", TITLES.slice(0, 3)),
      "tags/index.html": page(
        "Tags",
        ["food", "kimchi", "x"].map((tag) => `<li><a href="${tag}/">${tag}</a>`).join(""),
      ),
      "tags/food/index.html": list("Food", TITLES.slice(0, 2), "<p>2 posts on food</p>"),
      "tags/kimchi/index.html": list("Tag: kimchi", ["Kimchi"], "<p>1 post on kimchi</p>"),
      "tags/x/index.html": list("X", ["Chess"], "<p>1 post on x</p>"),
      "best.html": list("Favourites", TITLES, "<p>These are the ones that I return to.</p>"),
    });
    expect(Object.keys(reasons)).toEqual(
      ["page/2/", "tags/food/", "tags/", "tags/kimchi/", "tags/x/"].map((folder) => `${folder}index.html`),
    );
    for (const query of ["cabbage", "kimchi", "fermenting"])
      expect(await found(query)).toEqual(["posts/kimchi/index.html"]);
    expect(await found("return")).toEqual(["best.html"]);
  });

  test.each([
    [`<p>${linkTo("Bread")}</p><h2>Leeds</h2><p>4 Zeppelin Lane</p>`],
    [
      TITLES.map(
        (title) =>
          `<h2>${linkTo(title)}</h2><ul><li>${title === "Chess" ? "Zeppelin rides" : `Free ${title.length}`}</ul>`,
      ).join(""),
    ],
    [
      TITLES.map(
        (title, at) => `<p>${linkTo(title)} ${["has no zeppelin", "is vegan", "is red", "is dry"][at]}.</p>`,
      ).join(""),
    ],
    [`${Array(3).fill(TITLES.map(cards.links)).join("")}</li><p>Every zeppelin is repaired for free.</p>`],
  ])("a page keeps the few words that are its own: %#", async (body) => {
    const { found } = await searchedSite({ ...posts, "own.html": page("Own", body) });
    expect(await found("zeppelin")).toEqual(["own.html"]);
  });

  test("a post that is only a picture is none, though it links to the one before", () => {
    const photo = page("Pier", `<img src="pier.jpg"><p>${linkTo("Bread")}</p>`);
    expect(siteOf({ ...posts, "posts/pier/index.html": photo }).dropped).toEqual([]);
  });

  test("one stays if it is pinned or asked for", () => {
    const files = { ...posts, "all.html": page("All", TITLES.map(cards.links).join("")) };
    const counts = [{}, { pins: { all: "all.html" } }, { keep: ["generated"] }].map(
      (options) => siteOf(files, options).dropped.length,
    );
    expect(counts).toEqual([1, 0, 0]);
  });

  test("links with words of the author's own, and links out of the site, are text", async () => {
    const notes = TITLES.map(
      (title) =>
        `<h2>${linkTo(title)}</h2><p>I tried ${title} twice, and my verdict is that it takes patience.</p>`,
    );
    const { found } = await searchedSite({
      ...posts,
      "notes.html": page("Notes", notes.join("")),
      "links.html": page(
        "Links",
        ["one", "two", "zeppelin"]
          .map((name) => `<li><a href="https://example.org/${name}">${name}</a>`)
          .join(""),
      ),
    });
    expect([await found("verdict"), await found("zeppelin")]).toEqual([["notes.html"], ["links.html"]]);
  });
});

describe("copies", () => {
  const posts = blog(page);
  const canonical = (path) => `<link rel="canonical" href="https://example.org/blog/${path}">`;

  test("a page that names another as canonical goes, unless its text is its own", () => {
    const { dropped } = siteOf({
      ...blog((title, text) => page(title, text, canonical(pathOf(title)))),
      "albums/bread.html": page("Bread", `<p>${POSTS.Bread}</p>`, canonical("posts/bread/")),
      "rye.html": page("Rye", "<p>Quite another loaf.</p>", canonical("posts/bread/")),
    });
    expect(dropped).toEqual([{ id: "albums/bread.html", reason: "copy of its canonical page" }]);
  });

  test("a page for printing goes, and so does source code", () => {
    const lines = Array.from({ length: 12 }, (_, at) => `<div><a id="l${at}"></a>int x${at} = 0;</div>`);
    const verses = Array.from(
      { length: 12 },
      (_, at) => `<p id="${at}">Verse number ${at} is sung slowly</p>`,
    );
    const { dropped } = siteOf({
      ...posts,
      "print.html": page("All", TITLES.map((title) => `<h2>${title}</h2><p>${POSTS[title]}</p>`).join("")),
      "main_c.html": page("main.c", lines.join("")),
      "psalm.html": page("Psalm", verses.join("")),
    });
    expect(dropped).toEqual([
      { id: "main_c.html", reason: "source code" },
      { id: "print.html", reason: "other pages in one" },
    ]);
  });
});

test.each([
  ["/", "slash"],
  ["/posts/", "slash"],
  ["/a/b/", "bare"],
  ["https://example.org/blog/", "file"],
])("the words of a link count for its page under %s, in the style %s", async (base, linkStyle) => {
  const { found } = await searchedSite(
    blog((title, text) =>
      page(
        title,
        `${text}<nav>${TITLES.map((each) => linkTo(each, base)).join("")}</nav>
      ${title === "Bread" ? `<p>It goes well with <a href="${base}posts/kimchi">pickles</a> from a jar.</p>` : ""}`,
      ),
    ),
    { linkStyle },
  );
  expect((await found("pickles")).sort()).toEqual(["posts/bread/index.html", "posts/kimchi/index.html"]);
});

test.each(
  Object.entries({
    "details in lists": (links) =>
      `<ul><li><details><summary>Kitchen</summary><ul><li><a href="/x">X</a><li><details><summary>Jars</summary><ul>${links.map((link) => `<li>${link}`).join("")}</ul></details></ul></details></ul>`,
    "sections of divisions": (links) =>
      `<section class="i"><div class="t">Kitchen</div><div class="s"><div class="i"><a href="/x">X</a></div><section class="i"><div class="t">Jars</div><div class="s">${links.map((link) => `<div class="i">${link}</div>`).join("")}</div></section></div></section>`,
    "a list in an item of its own": (links) =>
      `<h3>Kitchen</h3><ol><li><a href="../tomatoes/">Jars</a><li><ol>${links.map((link) => `<li>${link}`).join("")}</ol></ol>`,
  }),
)("breadcrumbs come from a sidebar of %s", (_, sidebar) => {
  const files = blog(
    (title, text) =>
      `<aside>${sidebar(["Bread", "Kimchi"].map((each) => linkTo(each, "/base/")))}</aside>${page(title, text)}`,
  );
  const { pages } = siteOf(files);
  expect([pages["posts/kimchi/index.html"].breadcrumbs, pages["posts/chess/index.html"].breadcrumbs]).toEqual(
    [["Kitchen", "Jars"], undefined],
  );
});

test.each([
  [page, undefined],
  [(_, text) => text, "4 pages have no title"],
  [(_, text) => `<title>Acme</title>${text}`, '4 pages have the title "Acme"'],
  [(title) => `<title>${title}</title><div id="app"></div>`, "4 pages have almost no text"],
])("the summary warns of what looks wrong: %#", (make, warning) => {
  expect(warningsOf(readPages(folderOf(blog(make)), {}))).toEqual(
    warning ? [expect.stringContaining(warning)] : [],
  );
});

test("the error pages of the site and of its languages are dropped, and a page about the error is kept", () => {
  const inLanguage = (tag, text) => `<!doctype html><html lang="${tag}"><h1>404</h1><p>${text}</p>`;
  const { documents } = siteOf({
    "404.html": inLanguage("en", "Not found"),
    "pt-br/404/index.html": inLanguage("pt-BR", "Nada aqui"),
    "api/404.html": inLanguage("en", "The API answers so for an unknown id"),
  });
  expect(documents.map(({ id }) => id)).toEqual(["api/404.html"]);
});
