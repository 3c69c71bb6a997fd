import { is } from "css-select";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chunksOf } from "../../../../src/core/documents/chunks.ts";
import { htmlReader } from "../../../../src/core/documents/html/html.ts";
import { MAX_NESTING, parseHtml } from "../../../../src/core/documents/html/parse.ts";
import { elementsOf, selector } from "../../../../src/core/documents/html/selectors.ts";
import { readPages } from "../../../../src/node/indexer/pages/pages.ts";
import { weightedIn } from "../../../support/marked-sites.ts";
import { anyText, holds } from "../../../support/property.ts";

function read(html, options) {
  const { documents, dropped } = readPages(undefined, { ...options, pages: [{ path: "page.html", html }] });
  return documents[0] ?? { dropped: dropped[0].reason };
}
const textOf = (html, options) =>
  read(html, options)
    .sections.map(({ text }) => text)
    .join("|");

/** One page, in the markup of each generator. "Pricing" is only ever in the furniture. */
const LAYOUTS = {
  Sphinx: `<div class="related">Pricing</div><div class="body" role="main"><section id="backups">
    <h1>Backups<a class="headerlink" href="#backups">¶</a></h1><p>Copy nightly.</p>
    <div class="toctree-wrapper">Pricing</div>
    <section id="restore"><span id="label"></span><h2>Restore<a class="headerlink" href="#restore">¶</a></h2>
    <p>Unpack it.</p></section></section></div><div class="sphinxsidebar"><h3>Pricing</h3></div>`,
  DocBook: `<div class="navheader"><table><tr><th>Pricing</th></tr></table></div><div class="sect1" id="BACKUPS">
    <div class="titlepage"><div><h2 class="title">Backups</h2></div></div><div class="toc">Pricing</div><p>Copy nightly.</p>
    <div class="sect2" id="restore"><div class="titlepage"><div><h3 class="title">Restore<a id="i" class="indexterm"/></h3></div></div>
    <p>Unpack it.</p></div></div><div class="navfooter">Pricing</div>`,
  AsciiDoc: `<div id="header"><h1>Backups</h1><div id="toc">Pricing</div></div><div id="content"><p>Copy nightly.</p>
    <div class="sect1"><h2 id="restore">Restore</h2><p>Unpack it.</p></div></div><div id="footer">Pricing</div>`,
  MkDocs: `<header>Pricing</header><main><div class="md-sidebar">Pricing</div><article class="md-content__inner">
    <a class="md-content__button" href="edit">Pricing</a><h1 id="backups">Backups</h1><p>Copy nightly.</p>
    <h2 id="restore">Restore<a class="headerlink" href="#restore">&para;</a></h2><p>Unpack it.</p></article></main>`,
  VitePress: `<aside>Pricing</aside><div id="VPContent"><div class="aside">Pricing</div><main><div class="vp-doc">
    <h1 id="backups">Backups <a class="header-anchor" href="#backups">&#8203;</a></h1><p>Copy nightly.</p>
    <h2 id="restore">Restore</h2><div class="language-sh"><button class="copy">Pricing</button><span class="lang">sh</span>
    <pre><code><span>Unpack</span> it.</code></pre></div></div></main></div>`,
  Docusaurus: `<nav>Pricing</nav><main><article><div class="tocCollapsible">Pricing</div><div class="theme-doc-markdown">
    <header><h1>Backups</h1></header><p>Copy nightly.</p><h2 id="restore">Restore<a class="hash-link" href="#restore">&#8203;</a></h2>
    <p>Unpack it.</p></div><footer>Pricing</footer></article></main>`,
  "no generator": `<nav><h1>Join us</h1>Pricing</nav><header>Pricing</header><article><header><h1>Backups</h1></header>
    <p>Copy nightly.<p><a name="restore"></a><h2>Restore <a href="#restore">#</a><span class="sr-only">Pricing</span></h2>
    <p>Unpack it.</article><footer>Pricing</footer>`,
};

test.each(Object.entries(LAYOUTS))("finds the title, sections and anchors of a page by %s", (_, body) => {
  const pages = [
    ["Backups", "Copy nightly", "Unpack"],
    ["Limits", "Mind them", "Raise"],
  ].map(([title, text, verb]) => ({
    path: `${title}.html`,
    html: `<html lang="en"><title>${title} - Acme</title><body>${body.replace("Backups", title).replace("Copy nightly", text).replace("Unpack", verb)}`,
  }));
  expect(readPages(undefined, { pages }).documents[0]).toMatchObject({
    title: "Backups",
    language: "en",
    sections: [
      { headings: [], anchor: "", text: "Copy nightly." },
      { headings: ["Restore"], anchor: "restore", text: "Unpack it." },
    ],
  });
});

test("neighbouring elements stay apart and a word with markup inside stays whole", () => {
  const html =
    "<dl><dt>Timeout</dt><dd>Seconds</dd></dl><table><tr><th>Name</th><th>Default</th></tr></table><b>un</b>safe";
  expect(textOf(html)).toBe("Timeout\nSeconds\nName Default\nunsafe");
});

test("a hint of where a word may break does not split it", () => {
  expect(textOf("<p>pg_&#8203;stat &#8203; un&#xfeff;safe")).toBe("pg_stat unsafe");
});

test("a page without headings takes its <title>", () => {
  expect(read("<title>Lamps</title><p>lanterns")).toMatchObject({
    title: "Lamps",
    sections: [{ text: "lanterns" }],
  });
});

test("a definition with an anchor is a section, and the text after its list is not part of it", () => {
  const html = `<h1>T</h1><h2 id="s">Memory</h2><dl><dt id="a">work_mem</dt><dt id="b">sort_mem</dt><dd>For sorts.</dd></dl><p>Restart.`;
  expect(read(html).sections).toEqual([
    { headings: ["Memory", "work_mem"], anchor: "a", text: "sort_mem\nFor sorts." },
    { headings: ["Memory"], anchor: "s", text: "Restart." },
  ]);
});

test("a heading without an anchor links to the nearest one above it, and one without text is kept", () => {
  expect(read(`<h1>T</h1><h2 id="s">A</h2><p>a</p><h3>B</h3><h3>C</h3><p>c`).sections).toEqual([
    { headings: ["A"], anchor: "s", text: "a" },
    { headings: ["A", "B"], anchor: "s", text: "" },
    { headings: ["A", "C"], anchor: "s", text: "c" },
  ]);
});

describe("dropping", () => {
  test.each([
    ["noindex", '<meta name="ROBOTS" content="follow, NOINDEX">'],
    ["redirect", '<meta http-equiv="Refresh" content="0; url=new.html">'],
  ])("a %s page is dropped unless it is kept: %s", (kind, markup) => {
    expect(read(`${markup}<p>text`).dropped).toContain(kind);
    expect(textOf(`${markup}<p>text`, { keep: [kind] })).toBe("text");
  });

  test.each([
    '<meta http-equiv="refresh" content="300">',
    '<noscript><meta http-equiv="refresh" content="0; url=plain.html"></noscript>',
    '<meta name="robots" content="index, max-image-preview:none">',
  ])("%s does not drop a page", (markup) => {
    expect(textOf(`${markup}<p>text`)).toBe("text");
  });
});

describe("selectors", () => {
  const html =
    '<main>a<div class="x">b<i class="ad">c</i><p class="x">d</p></div></main><div class="ad"><nav class="x">e</nav></div>';

  test("content takes each match once, and drops a page without one", () => {
    expect(textOf(html, { content: ".x" })).toBe("bc\nd\ne");
    expect(read(html, { content: ".y" }).dropped).toMatch(/content selector/);
  });

  test("skip wins over content", () => {
    expect(textOf(html, { content: ".x", skip: ".ad" })).toBe("b\nd");
  });

  test("a bad one is named", () => {
    expect(() => htmlReader({ skip: "a[" })).toThrow('"a[" is not a CSS selector');
  });
});

test("a selector matches just what css-select alone does", () => {
  const elements = elementsOf(parseHtml(Object.values(LAYOUTS).join("")).children);
  const part = fc.constantFrom(
    ..."* DIV a h2 .toc .TITLE .md-content__inner #restore [href] [ROLE=main] [class*=content] [id!=x] [class~=TOC\ti] div.aside :not(p) :is(p,.lang) :is(a,:empty) :has(h1)".split(
      " ",
    ),
  );
  const css = fc.array(fc.tuple(part, fc.constantFrom(" ", " > ", " + ", ", ")), { maxLength: 3 });
  holds(
    fc.property(css, part, (before, last) => {
      const text = before.flat().join("") + last;
      expect(elements.map(selector(text))).toEqual(elements.map((element) => is(element, text)));
    }),
  );
});

test("nesting is read up to the limit and refused past it", () => {
  expect(textOf(`${"<div>".repeat(MAX_NESTING)}deep`)).toBe("deep");
  expect(() => read("<div>".repeat(1_000_000))).toThrow(`more than ${MAX_NESTING} deep`);
});

test("however headings and lists are tangled, no word is lost", () => {
  const tag = fc.constantFrom(
    "<h1>",
    "<h2>",
    "</h2>",
    '<h3 id="x">',
    "</h3>",
    "<dl>",
    "</dl>",
    '<dt id="d">',
    "<dd>",
    "<p>",
    "<div>",
    "</div>",
  );
  holds(
    fc.property(fc.array(fc.tuple(tag, fc.boolean()), { minLength: 1, size: "medium" }), (parts) => {
      const html = `${parts.map(([tag, hasWord], at) => (hasWord ? `${tag} w${at} ` : tag)).join("")} w999`;
      const { title, sections } = read(html);
      const kept = [title, ...sections.flatMap(({ headings, text }) => [...headings, text])].join(" ");
      expect(new Set(kept.match(/w\d+/g))).toEqual(new Set(html.match(/w\d+/g)));
    }),
    1000,
  );
});

test("however marks nest, every word is kept unless it is ignored, with the innermost weight", () => {
  const weight = fc.constantFrom(undefined, undefined, 1, 2, 5);
  const { tree } = fc.letrec((tie) => ({
    tree: fc.record({
      tag: fc.constantFrom("div", "span", "section", "pre"),
      weight,
      isIgnored: fc.constantFrom(false, false, false, true),
      hasHeading: fc.boolean(),
      children: fc.oneof({ maxDepth: 4 }, fc.constant([]), fc.array(tie("tree"), { maxLength: 3 })),
    }),
  }));
  holds(
    fc.property(tree, (root) => {
      const expected = new Map([["w", 1]]);
      let count = 0;
      const write = ({ tag, weight, isIgnored, hasHeading, children }, outer) => {
        const inner = isIgnored || !outer ? 0 : (weight ?? outer);
        const word = () => {
          if (inner) expected.set(`w${count}`, inner);
          return ` w${count++} `;
        };
        const marks = `${weight ? ` data-inkling-weight=${weight}` : ""}${isIgnored ? " data-inkling-ignore" : ""}`;
        const inside = children.map((child) => write(child, inner)).join("");
        return `<${tag}${marks}>${word()}${hasHeading ? "<h2>H</h2>" : ""}${inside}${word()}</${tag}>`;
      };
      const found = new Map();
      for (const section of read(`w ${write(root, 1)}`).sections) {
        for (const [text, weight] of [[section.text, 1], ...weightedIn(section)])
          for (const word of text.match(/w\d*/g)) found.set(word, weight);
      }
      expect(found).toEqual(expected);
    }),
  );
});

test("chunks are bounded, and together hold all of the text", () => {
  const longText = fc
    .tuple(anyText, fc.integer({ min: 1, max: 200 }))
    .map(([text, times]) => text.repeat(times));
  holds(
    fc.property(longText, (text) => {
      const chunks = chunksOf({ id: "", url: "", title: "", sections: [{ headings: [], anchor: "", text }] });
      expect(
        chunks
          .map((chunk) => chunk.text)
          .join("")
          .replace(/\s/g, ""),
      ).toBe(text.replace(/\s/g, ""));
      expect(Math.max(...chunks.map((chunk) => chunk.text.length))).toBeLessThanOrEqual(1080);
    }),
  );
});

test("chunks end where sentences do", () => {
  const text = "The quick brown fox jumps over the lazy dog. ".repeat(100).trim();
  const chunks = chunksOf({ id: "", url: "", title: "", sections: [{ headings: [], anchor: "", text }] });
  expect(chunks.length).toBeGreaterThan(4);
  for (const chunk of chunks) expect(chunk.text).toMatch(/^The .* dog\.$/);
});

test("a weighted stretch goes only to the chunks that it reaches", () => {
  const html = Array.from(
    { length: 2000 },
    (_, at) => `plain <b data-inkling-weight="2">heavy${at}</b>.`,
  ).join(" ");
  const stretches = chunksOf(
    read(`<title>T</title><h1>H</h1><i data-inkling-meta="title:Other"></i>${html}`),
  ).flatMap(weightedIn);
  expect(stretches).toEqual(Array.from({ length: 2000 }, (_, at) => [`heavy${at}`, 2]));
});
