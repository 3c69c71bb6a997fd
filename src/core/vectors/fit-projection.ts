import {
  Matrix as Dense,
  EigenvalueDecomposition,
  QrDecomposition,
  SingularValueDecomposition,
} from "ml-matrix";
import { seededRandom } from "../util/seeded-random.ts";
import { HEAD_COMPONENTS, type Projection } from "./projection.ts";
import { centred, type Matrix, rowCount, rowNumbers, transpose, type Vector } from "./vectors.ts";

/** The large products go to the model's runtime, which is many times as fast as JavaScript. */
export type Multiply = (a: Matrix, b: Matrix) => Promise<Matrix>;

const MAX_COMPONENTS = 384;
const MAX_SAMPLES = 12_000;
/** A round costs the cube of the width. The wide tail does as well with the random turn that it starts from. */
const ROUNDS = { head: 16, tail: 0 };

/**
 * Projects on the principal components, then turns the head and the tail apart so that signs lose the least:
 * iterative quantisation, from Gong and Lazebnik (2011).
 */
export async function fitProjection(
  vectors: Matrix<Int8Array>,
  mean: Vector,
  multiply: Multiply,
): Promise<Projection> {
  const step = Math.ceil(rowCount(vectors) / MAX_SAMPLES);
  const rows = rowNumbers(vectors).filter((row) => row % step === 0);
  const samples = centred(vectors, rows, mean);
  const covariance = toDense(await multiply(transpose(samples), samples));
  const axes = new EigenvalueDecomposition(covariance, {
    assumeSymmetric: true,
  }).eigenvectorMatrix.flipRows();

  const components = Math.min(MAX_COMPONENTS, vectors.columns - (vectors.columns % 8));
  const basis = new Dense(vectors.columns, components);
  const parts = [
    [0, Math.min(HEAD_COMPONENTS, components), ROUNDS.head],
    [HEAD_COMPONENTS, components, ROUNDS.tail],
  ] as const;
  for (const [start, end, rounds] of parts.filter(([start, end]) => end > start)) {
    const part = fromDense(axes.subMatrix(0, axes.rows - 1, start, end - 1));
    const rotation = await fitRotation(await multiply(samples, part), rounds, multiply);
    const turned = await multiply(part, rotation);
    const { values } = await multiply(samples, turned);
    const magnitude = values.reduce((sum, value) => sum + Math.abs(value), 0) / values.length;
    basis.setSubMatrix(toDense(turned).mul(magnitude), 0, start);
  }
  return fromDense(basis);
}

async function fitRotation(points: Matrix, rounds: number, multiply: Multiply): Promise<Matrix> {
  const transposed = transpose(points);
  const noise = Dense.rand(points.columns, points.columns, { random: seededRandom() }).sub(0.5);
  let rotation = fromDense(new QrDecomposition(noise).orthogonalMatrix);
  for (let round = 0; round < rounds; round++) {
    const turned = await multiply(points, rotation);
    const signs = turned.values;
    for (let at = 0; at < signs.length; at++) signs[at] = signs[at]! > 0 ? 1 : -1;
    rotation = nearestRotation(toDense(await multiply(transposed, turned)));
  }
  return rotation;
}

function nearestRotation(matrix: Dense): Matrix {
  const { leftSingularVectors, rightSingularVectors } = new SingularValueDecomposition(matrix);
  return fromDense(leftSingularVectors.mmul(rightSingularVectors.transpose()));
}

function toDense(matrix: Matrix): Dense {
  return Dense.from1DArray(rowCount(matrix), matrix.columns, matrix.values);
}

function fromDense(dense: Dense): Matrix {
  return { values: new Float32Array(dense.to1DArray()), columns: dense.columns };
}
