import { expect, test } from "vitest";
import { chunksOf } from "../../../../../src/core/documents/chunks.ts";
import { addAnchorText } from "../../../../../src/node/indexer/bundle/anchor-text.ts";
import { readPages } from "../../../../../src/node/indexer/pages/pages.ts";

/** Of the home page, which has these links in its text, and then of the other pages and records. */
function anchorTexts(links, paths, options) {
  const sentences = Object.entries(links).map(
    ([href, text]) => `<p>There is more on this matter in the page called <a href="${href}">${text}</a>.`,
  );
  const pages = [
    { path: "index.html", html: sentences.join("") },
    ...paths.map((path) => ({ path, html: path })),
  ];
  const { documents } = readPages(undefined, { ...options, pages });
  const chunked = documents.map((document) => ({ chunks: chunksOf(document) }));
  addAnchorText(documents, chunked);
  return Object.fromEntries(chunked.map(({ chunks: [first] }) => [first.page.id, first.anchorText]));
}

test.each(["slash", "bare", "file"])("a link's words go to its page, in the %s link style", (linkStyle) => {
  const links = { "c%23.html": "sharp", c: "plain", "guide/": "start", "index.html": "self", gone: "lost" };
  expect(anchorTexts(links, ["c#.html", "c.html", "guide/index.html"], { linkStyle })).toEqual({
    "c#.html": "sharp",
    "c.html": "plain",
    "guide/index.html": "start",
  });
});

test("a record is linked to by its address, never by its id", () => {
  const records = [{ id: "pricing", url: "/shop/oil lamp?size=2", text: "Words." }];
  expect(
    anchorTexts({ "pricing/": "plans", "/shop/oil lamp": "lantern" }, ["pricing/index.html"], { records }),
  ).toEqual({
    "pricing/index.html": "plans",
    pricing: "lantern",
  });
});
