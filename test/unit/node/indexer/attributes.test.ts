import { describe, expect, test } from "vitest";
import { allText, documentOf, siteOf, weightedIn } from "../../../support/marked-sites.ts";

describe.each(["inkling", "pagefind"])("data-%s-*", (prefix) => {
  const spelled = (html) => html.replaceAll("data-x-", `data-${prefix}-`);
  const one = (html, options) => documentOf(spelled(html), options);
  const several = (files, options) =>
    siteOf(Object.fromEntries(Object.entries(files).map(([path, html]) => [path, spelled(html)])), options);

  test("bodies combine, each is read once, and the pages without one are dropped", () => {
    const { documents, dropped } = several({
      "a.html": `<h1>Lamps</h1><main>outside<div data-x-body>one<p data-x-body>two</p><footer>foot</footer></div></main>
        <nav><p data-x-body>three</p></nav>`,
      "b.html": "<main>unmarked</main>",
    });
    expect(documents.map((page) => [page.title, allText(page)])).toEqual([["Lamps", "one\ntwo\nthree"]]);
    expect(dropped).toEqual([{ id: "b.html", reason: "no element marked as the body" }]);
  });

  test("with a content selector, only what is in both is indexed", () => {
    const html = `<div data-x-body>a<p class="c">b</p></div><div class="c">c<p data-x-body>d</p></div>`;
    expect(allText(one(html, { content: ".c" }))).toBe("b\nd");
  });

  test("ignore hides text and links, and still gives filters, details, title and image", () => {
    const page = one(`<title>Acme</title><main><div data-x-ignore><h1>Lamps</h1><img src="a.png">
      <a href="x.html" data-x-filter="tag" data-x-meta="by:Ann">oil</a></div><p>shown`);
    expect(page).toMatchObject({
      title: "Lamps",
      metadata: { tag: ["oil"] },
      details: { by: "Ann", image: "a.png" },
    });
    expect([allText(page), page.links]).toEqual(["shown", []]);
  });

  test.each(["all", "misspelt"])('ignore="%s" hides everything', (value) => {
    const page =
      one(`<title>Acme</title><main><div data-x-ignore="${value}" data-x-filter="own:secret"><h1>secret</h1>
      <img src="secret.png"><a href="secret.html" data-x-meta="by">secret</a><p data-x-body>secret</div><p>shown`);
    expect(allText(page)).toBe("shown");
    expect(JSON.stringify(page)).not.toContain("secret");
  });

  test("a page inside an ignored element is dropped", () => {
    expect(several({ "a.html": "<body data-x-ignore><main>text" }).dropped[0].reason).toBe("no text");
  });

  test("index-attrs adds attributes as words of their own", () => {
    const html = `<p>a<img title="Oil" alt="lamp" data-x-index-attrs="title, ALT,none">b<a title="c" data-x-index-attrs="title">d</a>`;
    expect(allText(one(html))).toBe("a Oil lamp b c d");
  });

  test("filters take text, attributes and literals, in the head too", () => {
    const { documents, filters } = several({
      "a.html": `<head><meta content=" 2027 " data-x-filter="year[content]"></head><main data-x-filter="tag:a, b: c">
        <p title="T" data-x-filter="tag, name[title], none[missing], kind:guide">oil <b>lamp</b><i data-x-ignore>s</i></p>
        <p data-x-filter="kind">guide</p><p data-x-filter="__proto__:x"></main>`,
    });
    expect(Object.entries(documents[0].metadata)).toEqual([
      ["year", ["2027"]],
      ["tag", ["a, b: c", "oil lamp"]],
      ["name", ["T"]],
      ["kind", ["guide"]],
      ["__proto__", ["x"]],
    ]);
    expect(filters).toEqual(["year", "tag", "name", "kind", "__proto__"]);
  });

  test("a sort key is numeric only if it is so on every page", () => {
    const { documents, sorts } = several({
      "a.html": '<p data-x-sort="size:9">a<p data-x-sort="code:9">',
      "b.html": '<p data-x-sort="size:-1.5">b<p data-x-sort="code:9b">',
      "c.html": "c",
    });
    expect(documents.map(({ metadata }) => metadata)).toEqual([
      { size: 9, code: "9" },
      { size: -1.5, code: "9b" },
      undefined,
    ]);
    expect(sorts).toEqual(["size", "code"]);
  });

  test("a sort shares a filter's key only where their values are the same", () => {
    const { documents, sorts } = several({
      "a.html": `<p data-x-filter="by" data-x-sort="by">Ann</p>
        <time datetime="2027-05-01" data-x-filter="date" data-x-sort="date[datetime]">May</time>`,
    });
    expect(documents[0].metadata).toEqual({ by: ["Ann"], date: ["May"], "date-sort": "2027-05-01" });
    expect(sorts).toEqual(["by", "date-sort"]);
  });

  test("meta wins over the automatic values, and those over default-meta", () => {
    const defaults =
      '<meta data-x-default-meta="image:site.png"><meta data-x-default-meta="by:Acme"><meta data-x-default-meta="title:Acme">';
    const picture = '<h1>Lamps</h1><img src="lamp.png" alt="A lamp">';
    expect(one(`${defaults}<p>text`)).toMatchObject({
      title: "Acme",
      details: { image: "site.png", by: "Acme" },
    });
    expect(one(defaults + picture)).toMatchObject({
      title: "Lamps",
      details: { image: "lamp.png", image_alt: "A lamp" },
    });
    const page = one(
      `${defaults}${picture}<p data-x-meta="by, title:Lights">Ann<img src="b.png" data-x-meta="image[src]">`,
    );
    expect([page.title, page.details, allText(page)]).toEqual([
      "Lights",
      { by: "Ann", image: "b.png" },
      "Lamps\nAnn",
    ]);
  });

  test("the innermost weight holds, through sections, within its bounds", () => {
    const { sections, boost } =
      one(`<h1>T</h1>plain <div data-x-weight="3">a <b data-x-weight="0">b</b> <i data-x-weight="1">c</i>
      <h2>H</h2><p>d<p data-x-weight="no">e</div><p data-x-weight="99">f`);
    expect(sections.map(weightedIn)).toEqual([
      [
        ["a", 3],
        ["b", 0.1],
      ],
      [
        ["d", 3],
        ["e", 3],
        ["f", 10],
      ],
    ]);
    expect(boost).toBeUndefined();
  });

  test.each([
    '<body data-x-weight="2"><main>%</main>',
    '<title>Acme</title><body data-x-weight="2">%',
    '<main data-x-body data-x-weight="2">%</main>',
    '<main> <article data-x-weight="2">%</article></main>',
  ])("a weight on all of the content boosts the page: %s", (layout) => {
    const { boost, sections } = one(layout.replace("%", '<h1>T</h1><p>a <b data-x-weight="6">b</b></p>'));
    expect([boost, weightedIn(sections[0])]).toEqual([2, [["b", 3]]]);
  });

  test("title makes a section of any element that has an id", () => {
    const { sections } =
      one(`<h1>T</h1><section id="a" data-x-title="Setup"><h2 id="h">Setup</h2>one</section>
      <div id="b" data-x-title="Card">two</div><span id="c" data-x-title>Own text</span>three<p data-x-title="No id">four</p>
      <h2 id="d" data-x-title="Short">A long heading</h2>five<div id="e" data-x-title>First line<p>six</div>`);
    expect(sections).toEqual([
      { headings: ["Setup"], anchor: "a", text: "one" },
      { headings: ["Setup", "Card"], anchor: "b", text: "two" },
      { headings: ["Setup", "Own text"], anchor: "c", text: "three\nfour" },
      { headings: ["Short"], anchor: "d", text: "A long heading\nfive" },
      { headings: ["Short", "First line"], anchor: "e", text: "First line\nsix" },
    ]);
  });
});

describe("a page's image", () => {
  const imageOf = (html) => siteOf({ "guide/a.html": html, "img/a b.png": "" }).documents[0].details?.image;

  test.each([
    ["../img/a%20b.png", "img/a%20b.png"],
    ["/proj/v2/img/a b.png?v=2", "img/a%20b.png?v=2"],
    ["/uploads/c.png", "uploads/c.png"],
    ["https://cdn.example/c.png", "https://cdn.example/c.png"],
    ["//cdn.example/c.png", "https://cdn.example/c.png"],
    ["/javascript:go()", "javascript%3Ago()"],
    ["javascript:go()", undefined],
    ["data:image/png;base64,AAAA", undefined],
  ])("%s is stored as %s", (src, stored) => {
    expect(imageOf(`<h1>T</h1><img src="${src}" data-inkling-meta="image[src]">`)).toBe(stored);
  });

  test("is the first picture of the content after the heading", () => {
    const html = `<base href="../img/"><header><img src="logo.png"></header><main><img src="above.png"><h1>T</h1>
      <nav><img src="next.png"></nav><img src="tick.png" width="16"><img class="emoji" src="smile.png"><img src="a b.png"></main>`;
    expect(imageOf(html)).toBe("img/a%20b.png");
    expect(imageOf('<main><h1>T</h1></main><div><img src="advert.png"></div>')).toBeUndefined();
  });
});
