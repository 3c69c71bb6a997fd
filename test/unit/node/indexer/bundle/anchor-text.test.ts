import { expect, test } from "vitest";
import { urlOf } from "../../../../../src/core/documents/addresses.ts";
import { chunksOf } from "../../../../../src/core/documents/chunks.ts";
import { addAnchorText } from "../../../../../src/node/indexer/bundle/anchor-text.ts";
import { pageOfRecord } from "../../../../../src/node/indexer/pages/records.ts";

const pageAt = (id, style, links = {}) => ({
  ...pageOfRecord({ url: "/", text: "Words." }, 0),
  id,
  url: urlOf(id, style),
  links: Object.entries(links).map(([href, text]) => ({ href, text })),
});

function anchorTexts(documents) {
  const pages = documents.map((document) => ({ chunks: chunksOf(document) }));
  addAnchorText(documents, pages);
  return pages.map(({ chunks }) => chunks[0].anchorText);
}

test.each(["slash", "bare", "file"])("a link's words go to its page, in the %s link style", (style) => {
  const links = { "c%23.html": "sharp", c: "plain", "guide/": "start", "index.html": "self", gone: "lost" };
  const others = ["c#.html", "c.html", "guide/index.html"].map((id) => pageAt(id, style));
  expect(anchorTexts([pageAt("index.html", style, links), ...others])).toEqual([
    undefined,
    "sharp",
    "plain",
    "start",
  ]);
});

test("a record is linked to by its address, never by its id", () => {
  const home = pageAt("index.html", "slash", { "pricing/": "plans", "/shop/oil lamp": "lantern" });
  const record = pageOfRecord({ id: "pricing", url: "/shop/oil lamp?size=2", text: "Words." }, 0);
  expect(anchorTexts([home, pageAt("pricing/index.html"), record])).toEqual([undefined, "plans", "lantern"]);
});
