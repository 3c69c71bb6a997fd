import fc from "fast-check";
import { expect, test } from "vitest";
import { concat } from "../../../../src/core/util/bytes.ts";
import { seededRandom } from "../../../../src/core/util/seeded-random.ts";
import { decodeCentres, decodeCluster, nearestClusters } from "../../../../src/core/vectors/clusters.ts";
import { addCodeScores, codeTable, signBits } from "../../../../src/core/vectors/codes.ts";
import { fitClusters } from "../../../../src/core/vectors/fit-clusters.ts";
import { dot, rowNumbers, rowOf, transpose, unit } from "../../../../src/core/vectors/vectors.ts";
import { addWordVector, encodeWordVector } from "../../../../src/core/vectors/word-vector.ts";
import { holds } from "../../../support/property.ts";

const vectorOf = (length) =>
  fc.noBias(
    fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: length, maxLength: length }).map(unit),
  );

test("scoring codes by table equals the dot product with their signs", () => {
  holds(
    fc.property(vectorOf(56), fc.array(vectorOf(56)), (query, vectors) => {
      const scores = new Float32Array(vectors.length);
      addCodeScores(scores, concat(vectors.map(signBits)), codeTable(query));
      for (const [at, vector] of vectors.entries()) {
        expect(scores[at]).toBeCloseTo(
          dot(
            query,
            vector.map((value) => (value > 0 ? 1 : -1)),
          ),
          4,
        );
      }
    }),
  );
});

test("four bits a component keep a word vector's direction and length", () => {
  holds(
    fc.property(vectorOf(128), (vector) => {
      const sum = new Float32Array(128);
      addWordVector(sum, encodeWordVector(vector));
      expect(dot(vector, unit(sum))).toBeGreaterThan(0.99);
      expect(dot(sum, sum)).toBeCloseTo(1, 0);
    }),
  );
});

test("the nearest clusters hold nearly all of the nearest codes, and each code is in one", async () => {
  const random = seededRandom();
  const around = (centre, spread) =>
    Float32Array.from({ length: 128 }, (_, at) => (centre?.[at] ?? 0) + spread * (random() - 0.5));
  const subjects = Array.from({ length: 40 }, () => around(undefined, 1));
  const heads = concat(Array.from({ length: 8000 }, (_, at) => signBits(around(subjects[at % 40], 1))));
  const multiply = async (a, b) => {
    const columns = transpose(b);
    const products = rowNumbers(a).flatMap((row) =>
      rowNumbers(columns).map((column) => dot(rowOf(a, row), rowOf(columns, column))),
    );
    return { values: Float32Array.from(products), columns: b.columns };
  };
  const [centres, ...blobs] = await fitClusters(heads, multiply);
  const clusters = blobs.map(decodeCluster);
  expect(clusters.flatMap(({ chunks }) => [...chunks]).sort((a, b) => a - b)).toEqual([
    ...Array(8000).keys(),
  ]);
  for (const { chunks, codes } of clusters)
    expect(codes.slice(-16)).toEqual(heads.slice(16 * chunks.at(-1)).slice(0, 16));
  const found = subjects.flatMap((query, subject) => {
    const chosen = nearestClusters(decodeCentres(centres), query);
    expect(chosen.length).toBeLessThan(0.7 * clusters.length);
    return chosen.flatMap((at) => [...clusters[at].chunks]).filter((chunk) => chunk % 40 === subject);
  });
  expect(found.length).toBeGreaterThan(0.9 * 8000);
});
