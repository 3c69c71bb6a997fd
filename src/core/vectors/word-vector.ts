/**
 * A word table entry: a little-endian float32 step, the vector's length before projection in hundredths, and then
 * a component in each half byte, low half first.
 */
import type { Bytes } from "../util/bytes.ts";
import { dot, type Vector } from "./vectors.ts";

/** The step, in standard deviations, at which sixteen even levels fit a normal distribution best (Max 1960). */
const STEP = 0.335;

export function wordVectorBytes(components: number): number {
  return 5 + Math.ceil(components / 2);
}

export function encodeWordVector(vector: Vector, length: number): Bytes {
  const step = STEP * Math.sqrt(dot(vector, vector) / vector.length);
  const bytes = new Uint8Array(wordVectorBytes(vector.length));
  bytes[4] = Math.round(100 * length);
  new DataView(bytes.buffer).setFloat32(0, step, true);
  for (let at = 0; at < vector.length; at++) {
    const level = Math.min(15, Math.max(0, Math.floor(vector[at]! / step + 8)));
    bytes[5 + (at >> 1)]! |= level << (4 * (at & 1));
  }
  return bytes;
}

const stepView = new DataView(new ArrayBuffer(4));

/** Adds the entry that begins at `start`. */
export function addWordVector(sum: Vector, bytes: Uint8Array, start = 0): void {
  for (let at = 0; at < 4; at++) stepView.setUint8(at, bytes[start + at]!);
  const step = stepView.getFloat32(0, true);
  for (let at = 0; at < sum.length; at++)
    sum[at]! += (((bytes[start + 5 + (at >> 1)]! >> (4 * (at & 1))) & 15) - 7.5) * step;
}

export function wordVectorLength(bytes: Uint8Array): number {
  return bytes[4]! / 100;
}
