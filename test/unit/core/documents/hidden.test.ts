import { describe, expect, test } from "vitest";
import { documentOf as textDocumentOf } from "../../../../src/core/documents/read-text.ts";
import { readMarkup } from "../../../../src/core/files/markup.ts";
import { describeLeftOut, listLeftOut } from "../../../../src/node/indexer/left-out.ts";
import { allText, documentOf, siteOf } from "../../../support/marked-sites.ts";

const READERS = {
  "a site": (html) => JSON.stringify(documentOf(html)),
  "a viewer": (html) => readMarkup("a.html", Buffer.from(html), { hasFrame: true }).html,
  "a record": (text) => allText(textDocumentOf({ id: "a", format: "html", text })),
};

describe.each(Object.entries(READERS))("in %s", (_, read) => {
  test.each([
    "<div hidden>%</div>",
    '<p style="color: red; DISPLAY : none !important">%</p>',
    '<span style="visibility:hidden">%</span>',
    '<div class="note hidden"><h2>%</h2><img src="%.png"><a href="%.html">%</a></div>',
    '<button aria-controls="c">Cookies</button><dialog id="c">%</dialog>',
    '<div role="dialog" class="tabs" hidden>%</div>',
    "<form><button>Send</button><p hidden>%</p></form>",
    '<table class="table"><tr hidden><td>%</td></tr></table>',
    "<div hidden><h1>%</h1></div>",
    '<div role="tabpanel" hidden><p hidden>%</p></div>',
    "</main><main hidden>%",
  ])("%s stays out", (html) => {
    const text = read(`<main><h1>Title</h1><p>lanterns</p>${html.replaceAll("%", "zeppelin")}</main>`);
    expect([text.includes("lanterns"), text.includes("zeppelin")]).toEqual([true, false]);
  });

  test.each([
    '<main><div hidden="until-found">%</div></main>',
    '<main><div role="tabpanel" hidden>%</div></main>',
    '<main><div class="tab-pane" style="display:none">%</div></main>',
    '<main><a aria-controls="q">Why?</a><hr><div id="q" hidden>%</div></main>',
    '<main><h2><button aria-expanded="false">Why?</button></h2><div hidden>%</div></main>',
    '<main><button class="accordion">Why?</button><div style="display:none">%</div></main>',
    "<main><details><summary>Why?</summary>%</details></main>",
    "<main><dialog open>%</dialog></main>",
    '<main><p class="hidden md:block">%</p></main>',
    '<main><p class="d-none d-lg-block overflow-hidden">%</p></main>',
    '<main><p hidden data-inkling-weight="2">%</p></main>',
    '<body style="visibility:hidden"><p>%</p></body>',
    '<div id="app" hidden><main>%</main></div>',
    '<div style="display:none"><h1>Title</h1>%</div>',
  ])("%s is content", (html) => {
    expect(read(html.replace("%", "zeppelin"))).toContain("zeppelin");
  });
});

test("a viewer lays tabs open", () => {
  expect(READERS["a viewer"]('<div role="tabpanel" hidden>a</div>')).toBe('<div role="tabpanel">a</div>');
});

test("a hidden element still gives the values that it is marked for", () => {
  const html = '<p>text</p><span hidden data-inkling-filter="tag">oil<i hidden>y</i></span>';
  expect(documentOf(html).metadata).toEqual({ tag: ["oil"] });
});

test("the summary says what was left out of pages, and hidden text can be kept", () => {
  const files = {
    "a.html":
      '<aside data-inkling-meta="owner">Ann</aside><main data-inkling-filter="tag:oil">text<p hidden>more</p></main>',
    "b.html": "<main>text<nav><p hidden>menu</p></nav><p hidden></p></main>",
  };
  const site = siteOf(files, { content: "main" });
  expect(site.pages["a.html"].metadata).toEqual({ tag: ["oil"] });
  expect(JSON.stringify(site.documents)).not.toContain("Ann");
  expect([...listLeftOut(site), ...describeLeftOut(site)]).toEqual([
    "Left out of a.html: hidden text",
    "Left out of a.html: marks outside the content selector",
    "Left out hidden text on 1 page. --list-dropped names them.",
    "Left out marks outside the content selector on 1 page. --list-dropped names them.",
  ]);
  expect(allText(siteOf(files, { keep: ["hidden"] }).pages["a.html"])).toBe("text\nmore");
});
