import { expect, test } from "vitest";
import { siteOf } from "../../../support/memory-site.ts";

test.each([
  ["page=3", "a.pdf#page=3"],
  ["50% & #1:~:text", "a.pdf#50%25%20%26%20%231%3A~%3Atext"],
  ["%3D", "a.pdf#%253D"],
])("the anchor %j is linked and cited as %s", async (anchor, url) => {
  const { site, search } = await siteOf([
    { id: "a.pdf", sections: [{ headings: [], anchor, text: "lanterns" }] },
  ]);
  expect((await search("lanterns")).hits[0].sections[0].url).toBe(url);
  expect((await site.context("lanterns", { upTo: "keyword" })).text).toBe(`[1] (${url})\nlanterns`);
});
