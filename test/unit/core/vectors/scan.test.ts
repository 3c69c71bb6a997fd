import fc from "fast-check";
import { expect, test } from "vitest";
import { addNearest, ScanBlock } from "../../../../src/core/vectors/scan.ts";
import { dot, toInt8, unit } from "../../../../src/core/vectors/vectors.ts";

test("the scan finds the true nearest, also among vectors that share a large offset, and skips excluded rows", () => {
  const noise = fc.sample(fc.noBias(fc.integer({ min: -100, max: 100 })), { seed: 1, numRuns: 4020 * 64 });
  const vectors = Array.from({ length: 4020 }, (_, row) =>
    unit(noise.slice(row * 64, row * 64 + 64).map((value) => value + 150)),
  );
  const rows = vectors.slice(20).map(toInt8);
  const block = new ScanBlock(
    { values: Int8Array.from(rows.flatMap((row) => [...row])), columns: 64 },
    (row) => row % 7 !== 0,
  );
  const topOf = (scores) => [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, 10);
  let found = 0;
  for (const query of vectors.slice(0, 20)) {
    const scores = Float32Array.from(rows, (_, row) => (row % 5 === 0 ? -Infinity : 0));
    addNearest(scores, [{ block, first: 0 }], query, 400);
    expect(scores.filter((score) => score > 0).length).toBeLessThan(600);
    expect(scores.some((score, row) => score > 0 && (row % 5 === 0 || row % 7 === 0))).toBe(false);
    const truth = topOf(rows.map((row, at) => (at % 5 && at % 7 ? dot(query, unit(row)) : 0)));
    found += topOf(scores).filter((row) => truth.includes(row)).length;
  }
  expect(found / 200).toBeGreaterThan(0.95);
});
