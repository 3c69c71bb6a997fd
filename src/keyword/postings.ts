import { type Bytes, decodeVarints, encodeVarints } from "../store/bytes.ts";

/** A stored weight of this much stands for a BM25 weight of 1. */
export const WEIGHT_UNIT = 28;

/** The chunks that hold a term, ascending, each with its BM25 weight before idf. */
export interface Postings {
  chunks: ArrayLike<number>;
  weights: ArrayLike<number>;
}

/** Varints: all the gaps between chunk numbers and then all the weights, since like bytes compress together. */
export function encodePostings({ chunks, weights }: Postings): Bytes {
  const gaps = Array.from(chunks, (chunk, at) => chunk - (chunks[at - 1] ?? 0));
  return encodeVarints(gaps.concat(Array.from(weights)));
}

export function decodePostings(bytes: Uint8Array): Postings {
  const numbers = decodeVarints(bytes);
  const chunks = numbers.subarray(0, numbers.length / 2);
  for (let at = 1; at < chunks.length; at++) chunks[at]! += chunks[at - 1]!;
  return { chunks, weights: numbers.subarray(chunks.length) };
}

/** Lunr's idf, but counting chunks where Lunr counts fields. */
export function idf(holders: number, chunkCount: number): number {
  return Math.log(1 + (chunkCount - holders + 0.5) / (holders + 0.5));
}

/** Adds one term's share of BM25 to each chunk's score, or with `onlyMatched` to those that already have one. */
export function addScores(
  scores: Float32Array,
  { chunks, weights }: Postings,
  termWeight: number,
  onlyMatched = false,
): void {
  const scale = termWeight / WEIGHT_UNIT;
  for (let at = 0; at < chunks.length; at++) {
    const chunk = chunks[at]!;
    if (!onlyMatched || scores[chunk]! > 0) scores[chunk]! += weights[at]! * scale;
  }
}
