import type { Vector } from "../meaning/vectors.ts";
import type { Part } from "./segments.ts";

/** An index's vectors: a site's codes, or a collection's own. */
export interface Meaning {
  /** Fetches what `addScores` is about to need. */
  load(words: readonly string[], withModel: boolean): Promise<unknown>;
  /** Adds each chunk's nearness to the query. The `wanted` nearest, at least, must get theirs. */
  addScores(
    scores: Float32Array,
    query: { words: readonly string[]; embedding?: Vector },
    wanted: number,
  ): Promise<void>;
  /** Adds each chunk's nearness to these chunks of one part. */
  addLikeness(scores: Float32Array, part: Part, chunks: readonly number[], wanted: number): Promise<void>;
  /** Whether a chunk, numbered within its part, has its vector yet. */
  has(part: Part, chunk: number): Promise<boolean>;
}
