import fc from "fast-check";
import { expect, test } from "vitest";
import { Analyser, MAX_WORD_LENGTH } from "../../../../src/core/analysis/analyser.ts";
import { anyText, holds } from "../../../support/property.ts";

const english = new Analyser("en");
const termsOf = (text, analyser = english) =>
  analyser.tokens(text).flatMap(({ pieces }) => pieces.map(({ term }) => term));

test.each([
  ["Rotating the tokens?", "rotat the token"],
  ["load_user_id", "loaduserid load user id"],
  ["HTTPServer", "httpserver http server"],
  ["cache.purgeAll()", "cachepurgeal cach purgeal purg all"],
  ["--dry-run", "--dryrun dryrun dri run"],
  ["std::map a->b", "stdmap std map ab a b"],
  ["C++ C# C", "c++ c c# c c"],
  ["1.23 12.3", "1.23 1 23 12.3 12 3"],
  ["the user's don’t", "the user dont"],
  ["全文搜索 API", "全文 全 文 文搜 文 搜 搜索 搜 索 api"],
])("%s has the terms %s", (text, terms) => {
  expect(termsOf(text).join(" ")).toBe(terms);
});

test("case, accents, Unicode forms and soft hyphens do not matter", () => {
  for (const form of ["GÂTEAU", "ga\u0302teau", "ga\u00adteau", "ｇａｔｅａｕ"])
    expect(termsOf(form)).toEqual(["gateau"]);
});

test("only English is stemmed as English", () => {
  expect(termsOf("Kinos", new Analyser("de"))).toEqual(["kinos"]);
});

test("any text gives bounded terms that lie inside their tokens, and tokens in order", () => {
  const longWord = fc.integer({ min: 1, max: 2 * MAX_WORD_LENGTH }).map((length) => "x".repeat(length));
  let longest = 0;
  holds(
    fc.property(anyText, fc.noBias(longWord), (before, word) => {
      const text = `${before} ${word}`;
      let previous = -1;
      for (const { start, end, pieces } of english.tokens(text)) {
        expect(start).toBeGreaterThan(previous);
        expect(end).toBeLessThanOrEqual(text.length);
        previous = start;
        for (const piece of pieces) {
          expect(piece.term).toMatch(/^\S+$/);
          longest = Math.max(longest, piece.end - piece.start);
          expect(piece.start).toBeGreaterThanOrEqual(0);
          expect(piece.end).toBeLessThanOrEqual(end - start);
        }
      }
    }),
    1000,
  );
  expect(longest).toBe(MAX_WORD_LENGTH);
});

test("a giant token is left out and its neighbours are kept", () => {
  expect(termsOf(`one ${"x".repeat(2_000_000)} two`)).toEqual(["one", "two"]);
});
