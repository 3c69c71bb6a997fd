/**
 * One vector for each term, made so that the sum over a query's terms lands near where the model would put it:
 *
 *   own    the model's view of the word alone, from its pieces
 *   here   where the chunks that hold it lie, which says what the word means on this site
 *   vector rarity * (own + CONTEXT_WEIGHT * here)
 */
import type { Postings } from "../keyword/postings.ts";

import {
  addDirection,
  addTo,
  centred,
  lengthOf,
  type Matrix,
  meanOf,
  rowCount,
  rowNumbers,
  rowOf,
  type Vector,
} from "./vectors.ts";

const CONTEXT_WEIGHT = 0.6;
/** A term in this share of the chunks counts half, as in Arora, Liang and Ma (2017). */
const COMMON_SHARE = 0.05;
/** A stop word counts as at least this common, though a manual seldom says "my". */
const STOP_WORD_SHARE = 0.2;

/** One way of spelling a term. */
export interface WordForm {
  /** Rows of `pieces`. */
  pieces: number[];
  /** How much this spelling counts among the term's. */
  weight: number;
}

export interface WordSources {
  /** The model's vector for each of its pieces, read alone. */
  pieces: Matrix<Int8Array>;
  chunks: Matrix<Int8Array>;
  chunkMean: Vector;
}

export function wordVectorMaker({ pieces, chunks, chunkMean }: WordSources) {
  const { columns } = chunks;
  const alone = centred(pieces, rowNumbers(pieces), meanOf(pieces));
  const chunkCount = rowCount(chunks);
  const inverseLengths = rowNumbers(chunks).map((chunk) => 1 / lengthOf(rowOf(chunks, chunk)));
  // Reused, since a large site has hundreds of thousands of terms.
  const [word, sum] = [new Float32Array(columns), new Float32Array(columns)];

  const own = (forms: readonly WordForm[]) => {
    sum.fill(0);
    for (const form of forms) {
      word.fill(0);
      for (const piece of form.pieces) addTo(word, rowOf(alone, piece));
      addDirection(sum, word, form.weight);
    }
    return sum;
  };

  const here = ({ chunks: listed, weights }: Postings) => {
    sum.fill(0);
    let total = 0;
    for (let at = 0; at < listed.length; at++) {
      const weight = weights[at]! ** 2;
      const scale = weight * inverseLengths[listed[at]!]!;
      const vector = rowOf(chunks, listed[at]!);
      // Not `addTo`, which has seen several kinds of array and is slower for it.
      for (let column = 0; column < columns; column++) sum[column]! += vector[column]! * scale;
      total += weight;
    }
    return addTo(sum, chunkMean, -total);
  };

  /** Adds the term's vector to `target`. */
  return (
    target: Vector,
    forms: readonly WordForm[],
    postings: Postings | undefined,
    isStopWord: boolean,
  ): void => {
    const docFreq = postings?.chunks.length ?? 0;
    const share = Math.max(docFreq / chunkCount, isStopWord ? STOP_WORD_SHARE : 0);
    const rarity = COMMON_SHARE / (COMMON_SHARE + share);
    addDirection(target, own(forms), rarity);
    // A term in every chunk says nothing, and its offset from the mean would be rounding noise.
    if (postings && docFreq < chunkCount) addDirection(target, here(postings), rarity * CONTEXT_WEIGHT);
  };
}
