import type { Chunk } from "../documents/chunks.ts";
import type { Vector } from "../vectors/vectors.ts";
import type { Part } from "./segments.ts";

export interface MeaningQuery {
  words: readonly string[];
  /** The model's vector for the query: one for each index, or one for all. */
  embeddings?: readonly (Vector | undefined)[];
}

/** An index's vectors: a site's codes, or a collection's own. */
export interface Meaning {
  /** Fetches what `addScores` is about to need. */
  load(words: readonly string[], withModel: boolean): Promise<unknown>;
  /**
   * Adds each chunk's similarity to the query, which is positive only where it is more than chance would give.
   * The `wanted` nearest, at least, must get theirs.
   */
  addScores(scores: Float32Array, query: MeaningQuery, wanted: number, signal?: AbortSignal): Promise<void>;
  /** Adds each chunk's similarity to these chunks of one part. */
  addSimilarity(scores: Float32Array, part: Part, chunks: readonly number[], wanted: number): Promise<void>;
  /** Whether a chunk, numbered within its part, has its vector yet. */
  has(part: Part, chunk: number): Promise<boolean>;
  /** Where in a chunk's text the sentence starts that is closest to these words. */
  closestSentence?(part: Part, chunk: Chunk, words: readonly string[]): Promise<number | undefined>;
}
