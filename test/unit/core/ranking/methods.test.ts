import { expect, test } from "vitest";
import { fusionBy } from "../../../../src/core/ranking/methods.ts";

test("relative-score and distribution-based fusion agree with a worked example", () => {
  const list = (weight, scores) => ({
    name: "",
    weight,
    entries: Object.entries(scores).map(([id, score]) => ({ id, score })),
  });
  expect(fusionBy("relative")([list(0.25, { A: 30, B: 20, C: 10 }), list(0.75, { B: 0.9, A: 0.5 })])).toEqual(
    [
      { id: "B", score: 0.875 },
      { id: "A", score: 0.25 },
      { id: "C", score: 0 },
    ],
  );
  expect(fusionBy("distribution")([list(6, { A: 3, B: 1 })]).map(({ score }) => score)).toEqual([4, 2]);
});
