import { type Bytes, concat } from "../util/bytes.ts";
import { addTo, largestMagnitude, type Matrix, toInt8, type Vector } from "./vectors.ts";

/** The components that `instant` reads. The rest, the tail, comes with the model. */
export const HEAD_COMPONENTS = 128;

/** The components of a word vector, and of a chunk's head. Without a projection, they are all of the model's. */
export function headWidth(dimensions: number, isProjected: boolean): number {
  return isProjected ? Math.min(HEAD_COMPONENTS, dimensions - (dimensions % 8)) : dimensions;
}

/**
 * Takes a model's vector to the space of the codes. It has a row for each of the model's dimensions, and each
 * column is scaled by what one sign bit stands for.
 */
export type Projection = Matrix;

/** Little-endian float32s for a scale and for the chunks' mean, then int8 levels, row by row. */
export function encodeProjection({ values }: Projection, mean: Vector): Bytes {
  return concat([
    new Uint8Array(Float32Array.of(largestMagnitude(values) / 127, ...mean).buffer),
    toInt8(values),
  ]);
}

export function decodeProjection(blob: Bytes, dimensions: number): Projection & { mean: Vector } {
  const floats = new Float32Array(blob.slice(0, 4 * (1 + dimensions)).buffer);
  const levels = new Int8Array(
    blob.buffer,
    blob.byteOffset + floats.byteLength,
    blob.length - floats.byteLength,
  );
  return {
    values: addTo(new Float32Array(levels.length), levels, floats[0]),
    columns: levels.length / dimensions,
    mean: floats.subarray(1),
  };
}

/** For a query. Chunks lose their mean first, which lowers all of its scores by its product with the mean. */
export function project(projection: Projection, vector: Vector): Vector {
  const projected = new Float32Array(projection.columns);
  const { values, columns } = projection;
  // Not `addTo`, which has seen several kinds of array and is slower for it.
  for (let row = 0, at = 0; row < vector.length; row++) {
    const value = vector[row]!;
    for (let column = 0; column < columns; column++) projected[column]! += values[at++]! * value;
  }
  return projected;
}
