/**
 * What the index knows of a term, as varints. Like numbers stand together, since they compress better so:
 *
 *   casing, the number of spellings, a hash of each
 *   the number of chunks that hold it but are not listed
 *   the number of chunks, the gaps between them, their weights
 *   its positions
 *
 * A common term has a short entry without positions, and beside it a whole one that few queries need.
 */
import { type Bytes, decodeVarints, encodeVarints, gapsOf, withoutGaps } from "../util/bytes.ts";
import { hashOf } from "../util/hash.ts";
import type { Postings } from "./postings.ts";

/** How much a term looks like a name: never written in lower case, or capitalised even within sentences. */
export const CASING = { common: 0, neverLower: 1, name: 2 };

/** The key of a common term's whole entry is the term and this. */
export const WHOLE_MARK = "\n";

/** Each field's number of terms, over all chunks of a segment. */
export type FieldLengths = Record<"title" | "heading" | "text", number>;

export interface Term extends Postings {
  casing: number;
  /** The `spellingHash` of each way in which it is written. */
  spellings: ArrayLike<number>;
  /** See positions.ts. */
  positions: ArrayLike<number>;
}

export function spellingHash(word: string): number {
  return hashOf(word) % 127;
}

export function encodeTerm({ casing, spellings, docFreq, chunks, weights, positions }: Term): Bytes {
  return encodeVarints(
    [casing, spellings.length],
    spellings,
    [docFreq - chunks.length, chunks.length],
    gapsOf(chunks),
    weights,
    positions,
  );
}

export function decodeTerm(bytes: Uint8Array = new Uint8Array(4)): Term {
  const numbers = decodeVarints(bytes);
  let at = 0;
  const take = (count: number) => {
    at += count;
    return numbers.subarray(at - count, at);
  };
  const casing = take(1)[0]!;
  const spellings = take(take(1)[0]!);
  const unlisted = take(1)[0]!;
  const chunks = withoutGaps(take(take(1)[0]!));
  return {
    casing,
    spellings,
    docFreq: unlisted + chunks.length,
    chunks,
    weights: take(chunks.length),
    positions: numbers.subarray(at),
  };
}
