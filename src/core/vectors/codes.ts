/** A chunk's code is the sign of each component of its projected vector: one bit each, lowest first. */
import type { Bytes } from "../util/bytes.ts";
import { dot, lengthOf, type Vector } from "./vectors.ts";

export function signBits(values: ArrayLike<number>): Bytes {
  const bits = new Uint8Array(Math.ceil(values.length / 8));
  for (let at = 0; at < values.length; at++) if (values[at]! > 0) bits[at >> 3]! |= 1 << (at & 7);
  return bits;
}

/** For each byte of a code and each value that it can have, that byte's share of the dot product with the query. */
export function codeTable(query: Float32Array): Float32Array {
  const width = Math.ceil(query.length / 8);
  const table = new Float32Array(width * 256);
  for (let byte = 0; byte < width; byte++) {
    const base = byte * 256;
    for (let bit = 0; bit < 8; bit++) table[base]! -= query[byte * 8 + bit] ?? 0;
    for (let value = 1; value < 256; value++) {
      const bit = 31 - Math.clz32(value);
      table[base + value] = table[base + value - (1 << bit)]! + 2 * (query[byte * 8 + bit] ?? 0);
    }
  }
  return table;
}

/** Adds to each score the dot product of the table's query with that chunk's signs, a byte a look-up. */
export function addCodeScores(scores: Float32Array, codes: Uint8Array, table: Float32Array): void {
  const size = table.length;
  for (let chunk = 0, at = 0; chunk < scores.length; chunk++) {
    // Separate sums do not wait for each other.
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    let base = 0;
    for (; base + 1024 <= size; base += 1024, at += 4) {
      a += table[base + codes[at]!]!;
      b += table[base + 256 + codes[at + 1]!]!;
      c += table[base + 512 + codes[at + 2]!]!;
      d += table[base + 768 + codes[at + 3]!]!;
    }
    for (; base < size; base += 256) a += table[base + codes[at++]!]!;
    scores[chunk]! += a + b + c + d;
  }
}

/** The opposite of `signBits`, as far as there is one. */
export function signsOf(bits: Uint8Array): Vector {
  const signs = new Float32Array(bits.length * 8);
  for (let at = 0; at < signs.length; at++) signs[at] = 2 * ((bits[at >> 3]! >> (at & 7)) & 1) - 1;
  return signs;
}

/** For a segment that keeps whole int8 vectors: adds each one's cosine with a unit query. */
export function addCosines(scores: Float32Array, vectors: Uint8Array, query: Float32Array): void {
  for (let chunk = 0; chunk < scores.length; chunk++) {
    const vector = new Int8Array(vectors.buffer, vectors.byteOffset + chunk * query.length, query.length);
    scores[chunk]! += dot(query, vector) / (lengthOf(vector) || 1);
  }
}
