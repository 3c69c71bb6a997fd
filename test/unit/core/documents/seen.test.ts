/** A page's text is what a reader sees. */
import { describe, expect, test } from "vitest";
import { allText, documentOf, searchedSite } from "../../../support/marked-sites.ts";
import { page } from "../../../support/sites.ts";

const seen = (body) => allText(documentOf(page("T", body)));

test.each([
  ["<ruby>図<rp>(</rp><rt>と</rt><rp>)</rp>書<rt>しょ</rt></ruby>館", "図書館"],
  [
    '<p>saffron<sup id="r1"><a href="#fn1">1</a></sup> sells<a href="#n2"><sup>[2]</sup></a>, x<sup>2</sup>',
    "saffron sells, x2",
  ],
  ['<p>See step <a href="#s3">3</a>. <a href="#r1">↩︎</a>', "See step 3."],
  ['<p>Under <a href="/t/1">hiking</a><a href="/t/2">norway</a>', "Under hiking norway"],
  ['<p>Hooks<span class="badge">beta</span>now (<span class="guilabel">OK</span>)', "Hooks beta now (OK)"],
  ['<p><span class="kind">static</span><span>Method</span> <b>un</b><i>safe</i>', "static Method unsafe"],
  ['<p><i class="material-icons">mail</i>Write<span aria-hidden="true">arrow</span>', "Write"],
  [
    `<p>It is <span class="katex"><span class="katex-mathml"><math><semantics><mrow><mn>2</mn><mi>π</mi></mrow>
      <annotation>2\\pi</annotation></semantics></math></span><span class="katex-html" aria-hidden="true">2π</span></span> long`,
    "It is 2π long",
  ],
  ['<p>So <span class="math notranslate">\\(x^2\\)</span>.</p><pre class="mermaid">graph TD</pre>', "So ."],
  [
    '<x-card><template shadowrootmode="open"><p>shown</p></template></x-card><template>not</template><noscript>no</noscript>',
    "shown",
  ],
  [
    '<button aria-expanded="false" aria-controls="q">Parrots?</button><div id="q" hidden>Caged.</div><button>Copy</button>',
    "Parrots? Caged.",
  ],
])("%s reads %j", (body, text) => {
  expect(seen(body).replaceAll("\n", " ")).toBe(text);
});

test.each([
  '<table><tr><td class="linenos"><pre>1\n2</pre><td><pre>a = on\ndone</pre></table>',
  '<pre><span class="line"><span class="ln">1</span>a = on\n</span><span class="line"><span class="ln">2</span>done</span></pre>',
  '<pre><b class="x">9</b>a = on\n<b class="x">10</b>done</pre>',
  "<table><tr><td><pre>1\n2\n</pre></td><td><pre>a = on\ndone</pre></table>",
  '<table><tr><td class="gutter"><pre><span>1</span><br><span>2</span></pre><td><pre><span>a = on</span><br><span>done</span></pre></table>',
  "<pre><div>a = on</div><div>done</div></pre>",
])("code keeps its lines and loses their numbers: %s", (body) => {
  expect(seen(body)).toBe("a = on\ndone");
});

test("numbers that are the code stay", () => {
  expect(seen("<pre><b>1</b> + x\n<b>5</b> + y</pre><pre>1\n2</pre>")).toBe("1 + x\n5 + y\n1\n2");
});

test.each([
  ["Queue <button>Copy path</button>", "Queue"],
  ['Hooks<span class="badge">beta</span>', "Hooks"],
  ['<code class="tsd-tag">Optional</code><span>boost</span>', "boost"],
  ['The <span class="guilabel">Save</span> button', "The Save button"],
  ['<span class="material-icons" aria-hidden="true">receipt_long</span>Invoices', "Invoices"],
  ['<button aria-expanded="false">Is there a sauna?</button>', "Is there a sauna?"],
  ['<a href="#x">◆ </a>size()', "size()"],
])("the heading %s is %j", (html, heading) => {
  expect(documentOf(page("T", `<h2>${html}</h2>text`)).sections[0].headings).toEqual([heading]);
});

test("a heading links to its wrapper's id, past a link to the source, and not to an earlier section's", () => {
  const body = `<section id="method.drain"><a href="src.html">Source</a><h4>fn drain()</h4></section>a
    <div id="first"><h2>One</h2><p>b</p><svg><path id="icon"/></svg><h2>Two</h2><p>c</p></div>`;
  expect(documentOf(page("T", body)).sections.map(({ anchor }) => anchor)).toEqual([
    "",
    "method.drain",
    "first",
    "",
  ]);
});

describe("as a browser parses it", () => {
  test("optional end tags may be left out", () => {
    expect(seen(`<ul>${"<li><p>part".repeat(1500)}</ul>`).split("\n")).toHaveLength(1500);
    expect(seen("<ul><li data-inkling-ignore><p>advert<li><p>gearbox</ul>")).toBe("gearbox");
    expect(allText(documentOf("<html><head><title>Old</title><h1>Old</h1><p>carburettor"))).toBe(
      "carburettor",
    );
  });

  test("XHTML's empty elements are empty", () => {
    expect(
      allText(documentOf('<head><title/><script src="a.js"/></head><p><a id="x"/>one<textarea/> two')),
    ).toBe("one two");
  });

  test.each([
    `<style>${"p{}".repeat(500)}</style><meta charset="windows-1251">`,
    '<?xml version="1.0" encoding="windows-1251"?>',
  ])("an encoding may be declared late, or only as XML does: %#", (head) => {
    const word = Buffer.from([0xcc, 0xe8, 0xf0]);
    expect(allText(documentOf(Buffer.concat([Buffer.from(`${head}<p>`), word])))).toBe("Мир");
  });
});

test("a page is found by its description, keywords and pictures, which no excerpt shows", async () => {
  const common = '<meta name="keywords" content="acme">';
  const { found, first } = await searchedSite({
    "a.html": page(
      "Folders",
      "<p>Allow writing.",
      '<meta name="keywords" content="antivirus"><meta name="description" content="On ransomware">',
    ),
    "b.html": page(
      "Photo",
      '<p>Taken in May.</p><img src="p.jpg" alt="A lighthouse"><img src="logo.png" alt="Donate">',
      common,
    ),
    "c.html": page("Tea", '<p>Brew it.</p><img src="logo.png" alt="Donate">', common),
    "d.html": page("Coffee", '<p>Grind it.</p><img src="logo.png" alt="Donate">', common),
  });
  const all = await Promise.all(["antivirus", "ransomware", "lighthouse", "acme", "donate"].map(found));
  expect(all).toEqual([["a.html"], ["a.html"], ["b.html"], [], []]);
  expect(await first("ransomware")).toMatchObject({ excerpt: "Allow writing." });
  expect((await first("tea")).details).toBeUndefined();
});
