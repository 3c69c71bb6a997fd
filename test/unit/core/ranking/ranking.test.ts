import fc from "fast-check";
import { expect, test } from "vitest";
import { reciprocalRankFusion } from "../../../../src/browser/index.ts";
import { rescale, withoutFaint } from "../../../../src/core/ranking/closeness.ts";
import { fusePages, rankByLogits } from "../../../../src/core/ranking/fusion.ts";
import { fusionBy } from "../../../../src/core/ranking/methods.ts";
import { pageScore, rankPages } from "../../../../src/core/ranking/pages.ts";
import { holds } from "../../../support/property.ts";

test("RRF with k = 60 over [A, B, C] and [A, C, D] gives A, C, B, D, with A at 2/61", () => {
  const fused = reciprocalRankFusion([[..."ABC"], [..."ACD"]], { k: 60 });
  expect(fused.map(({ id }) => id)).toEqual([..."ACBD"]);
  expect(fused[0].score).toBe(2 / 61);
});

test("a list's weight scales its share", () => {
  expect(reciprocalRankFusion([["A"], ["B"]], { k: 1, weights: [1, 3] })).toEqual([
    { id: "B", score: 1.5 },
    { id: "A", score: 0.5 },
  ]);
});

test("a page scores its best chunk, a quarter of the next, and less of each after", () => {
  expect(pageScore([8, 4, 2].map((score) => ({ score })))).toBeCloseTo(8 + 0.25 * 4 + 0.15 * 2);
});

test("pages rank as they do when every chunk is sorted", () => {
  holds(
    fc.property(
      fc.array(fc.array(fc.integer({ min: -3, max: 20 }), { minLength: 1, maxLength: 15 }), {
        size: "medium",
      }),
      fc.integer({ min: 1, max: 20 }),
      (pages, depth) => {
        const starts = [0];
        for (const page of pages) starts.push(starts.at(-1) + page.length);
        const expected = pages
          .map((scores, page) => {
            const all = scores.map((score, at) => ({ chunk: starts[page] + at, score }));
            const chunks = all
              .filter(({ score }) => score > 0)
              .sort((a, b) => b.score - a.score)
              .slice(0, 6);
            return { page, chunks, score: pageScore(chunks) };
          })
          .filter(({ chunks }) => chunks.length > 0);
        expect(rankPages(Float32Array.from(pages.flat()), starts, depth)).toEqual(
          expected.sort((a, b) => b.score - a.score).slice(0, depth),
        );
      },
    ),
  );
});

test("an exact page stays on top, with its own chunk, whatever the other lists say", () => {
  const entry = (page, chunk, exact) => ({ page, score: 1, chunks: [{ chunk, score: 1 }], exact });
  const lists = (exact) => [
    { ranking: [entry(1, 10), entry(2, 20, exact)], weight: 0.1 },
    { ranking: [entry(1, 10), entry(3, 30), entry(2, 21)], weight: 1.9 },
  ];
  expect(fusePages(lists(false), fusionBy("rrf", 10))[0].page).toBe(1);
  expect(fusePages(lists(true), fusionBy("rrf", 10))[0]).toMatchObject({ page: 2, chunks: [{ chunk: 20 }] });
});

test("a second passage with a negative logit does not count against its page", () => {
  const candidates = [
    { page: 2, chunk: 3 },
    { page: 1, chunk: 1 },
    { page: 1, chunk: 2 },
  ];
  expect(rankByLogits(candidates, [-3, -2, -9]).map(({ page }) => page)).toEqual([1, 2]);
});

test("an embedder's cosines are ranked among another's by how far they are from unrelated", () => {
  const cosines = Float32Array.of(0.8, 0.9, 1, 0, -Infinity);
  rescale(cosines, 0.8, 0.1);
  expect(Array.from(cosines, (cosine) => Number(cosine.toFixed(3)))).toEqual([0.1, 0.55, 1, 0, -Infinity]);
});

test("a page without the query's words is left out if it is far behind the nearest", () => {
  const listed = (scores, matched = []) =>
    withoutFaint(
      scores.map((score, page) => ({ page, score, chunks: [{ chunk: page, score }] })),
      matched.map((page) => ({ page })),
      { faint: 0.1 },
    ).map(({ page }) => page);
  expect(listed([0.6, 0.25, 0.15, 0.12], [3])).toEqual([0, 1, 3]);
  expect(listed([0.25, 0.15, 0.05])).toEqual([0, 1]);
});
