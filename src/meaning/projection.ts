import { type Bytes, concat } from "../store/bytes.ts";
import { addTo, largestMagnitude, type Matrix, rowOf, toInt8, type Vector } from "./vectors.ts";

/** The components that `instant` reads. The rest, the tail, comes with the model. */
export const HEAD_COMPONENTS = 128;

/** Takes a model's vector to the space of the codes. */
export interface Projection {
  mean: Vector;
  /** A row for each of the model's dimensions. Each column is scaled by what one sign bit stands for. */
  basis: Matrix;
}

/** Little-endian float32: the basis's scale, then the mean. Then the basis as int8, row by row. */
export function encodeProjection({ mean, basis }: Projection): Bytes {
  const floats = Float32Array.of(largestMagnitude(basis.values) / 127, ...mean);
  return concat([new Uint8Array(floats.buffer), toInt8(basis.values)]);
}

export function decodeProjection(blob: Bytes, dimensions: number): Projection {
  const floatBytes = 4 * (dimensions + 1);
  const floats = new Float32Array(blob.slice(0, floatBytes).buffer);
  const levels = new Int8Array(blob.slice(floatBytes).buffer);
  const values = addTo(new Float32Array(levels.length), levels, floats[0]);
  return { mean: floats.subarray(1), basis: { values, columns: values.length / dimensions } };
}

export function project({ mean, basis }: Projection, vector: Vector): Vector {
  const projected = new Float32Array(basis.columns);
  for (const [row, value] of vector.entries())
    addTo(projected, rowOf(basis, row), value - mean[row]! * Number(globalThis.process?.env.CENTRE ?? 1));
  return projected;
}
