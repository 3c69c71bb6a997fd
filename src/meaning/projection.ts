import { type Bytes, concat } from "../store/bytes.ts";
import { addTo, largestMagnitude, type Matrix, rowOf, toInt8, type Vector } from "./vectors.ts";

/** The components that `instant` reads. The rest, the tail, comes with the model. */
export const HEAD_COMPONENTS = 128;

/**
 * Takes a model's vector to the space of the codes. It has a row for each of the model's dimensions, and each
 * column is scaled by what one sign bit stands for.
 */
export type Projection = Matrix;

/** A little-endian float32 scale, then int8 levels, row by row. */
export function encodeProjection({ values }: Projection): Bytes {
  return concat([new Uint8Array(Float32Array.of(largestMagnitude(values) / 127).buffer), toInt8(values)]);
}

export function decodeProjection(blob: Bytes, dimensions: number): Projection {
  const scale = new DataView(blob.buffer, blob.byteOffset).getFloat32(0, true);
  const levels = new Int8Array(blob.buffer, blob.byteOffset + 4, blob.length - 4);
  return {
    values: addTo(new Float32Array(levels.length), levels, scale),
    columns: levels.length / dimensions,
  };
}

/** For a query. Chunks lose their mean first, but that shifts all of a query's scores alike. */
export function project(projection: Projection, vector: Vector): Vector {
  const projected = new Float32Array(projection.columns);
  for (const [row, value] of vector.entries()) addTo(projected, rowOf(projection, row), value);
  return projected;
}
