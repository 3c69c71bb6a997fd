/**
 * One vector for each term, made so that the sum over a query's terms lands near where the model would put it:
 *
 *   own    the model's view of the word alone, from its pieces
 *   here   where the chunks that hold it lie, which says what the word means on this site
 *   vector rarity * (own + CONTEXT_WEIGHT * here)
 */
import type { Postings } from "../keyword/postings.ts";
import { meanOf } from "./fit-projection.ts";
import { addTo, dot, type Matrix, rowCount, rowOf, unit, type Vector } from "./vectors.ts";

const CONTEXT_WEIGHT = 0.6;
/** A term in this share of the chunks counts half, as in Arora, Liang and Ma (2017). */
const COMMON_SHARE = 0.05;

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
  const pieceMean = meanOf(pieces);
  const chunkCount = rowCount(chunks);
  const inverseLengths = Float32Array.from({ length: chunkCount }, (_, chunk) => {
    const vector = rowOf(chunks, chunk);
    return 1 / Math.sqrt(dot(vector, vector));
  });

  const own = (forms: readonly WordForm[]) => {
    const sum = new Float32Array(pieces.columns);
    for (const form of forms) {
      const word = addTo(new Float32Array(pieces.columns), pieceMean, -form.pieces.length);
      for (const piece of form.pieces) addTo(word, unit(rowOf(pieces, piece)));
      addTo(sum, unit(word), form.weight);
    }
    return unit(sum);
  };

  const here = ({ chunks: holders, weights }: Postings) => {
    const sum = new Float32Array(chunks.columns);
    let total = 0;
    for (let at = 0; at < holders.length; at++) {
      const weight = weights[at]! ** 2;
      addTo(sum, rowOf(chunks, holders[at]!), weight * inverseLengths[holders[at]!]!);
      total += weight;
    }
    return unit(addTo(sum, chunkMean, -total));
  };

  return (forms: readonly WordForm[], postings: Postings | undefined): Vector => {
    const holders = postings?.chunks.length ?? 0;
    const rarity = COMMON_SHARE / (COMMON_SHARE + holders / chunkCount);
    const vector = addTo(new Float32Array(chunks.columns), own(forms), rarity);
    // A term in every chunk says nothing, and its offset from the mean would be rounding noise.
    return postings && holders < chunkCount ? addTo(vector, here(postings), rarity * CONTEXT_WEIGHT) : vector;
  };
}
