/**
 * What the index knows of a term, as varints. Like numbers stand together, since they compress better so:
 *
 *   standing, the number of spellings, a hash of each
 *   the number of chunks, the gaps between them, their weights
 *   its places, unless there are so many that they have an entry of their own
 */
import { type Bytes, decodeVarints, encodeVarints } from "../store/bytes.ts";
import { hashOf } from "../words/hash.ts";
import type { Postings } from "./postings.ts";

/** How much a term looks like a name: never written in lower case, or capitalised even within sentences. */
export const STANDING = { common: 0, neverLower: 1, name: 2 };

/** The key of a term's places, where they are kept apart, is the term and this. */
export const PLACES_MARK = "\n";

export interface Term extends Postings {
  standing: number;
  /** The `spellingHash` of each way in which it is written. */
  spellings: ArrayLike<number>;
  /** See places.ts. */
  places: ArrayLike<number>;
}

export function spellingHash(word: string): number {
  return hashOf(word) % 127;
}

export function encodeTerm({ standing, spellings, chunks, weights, places }: Term): Bytes {
  const gaps = Array.from(chunks, (chunk, at) => chunk - (chunks[at - 1] ?? 0));
  return encodeVarints([standing, spellings.length], spellings, [chunks.length], gaps, weights, places);
}

export function decodeTerm(bytes: Uint8Array = new Uint8Array(3)): Term {
  const numbers = decodeVarints(bytes);
  let at = 0;
  const take = (count: number) => {
    at += count;
    return numbers.subarray(at - count, at);
  };
  const standing = take(1)[0]!;
  const spellings = take(take(1)[0]!);
  const chunks = take(take(1)[0]!);
  for (let next = 1; next < chunks.length; next++) chunks[next]! += chunks[next - 1]!;
  return { standing, spellings, chunks, weights: take(chunks.length), places: numbers.subarray(at) };
}
