import { byScore } from "./pages.ts";

export interface RrfOptions {
  /** Damps the lead of first place. 60 is the value of Cormack, Clarke and Büttcher (2009). */
  k?: number;
  /** One for each list; 1 where there is none. */
  weights?: readonly number[];
}

/**
 * Merges best-first lists by reciprocal rank fusion. Only positions count, because BM25 scores and cosines
 * share no scale. Ties go to the item met first.
 */
export function reciprocalRankFusion<Id>(
  lists: readonly (readonly Id[])[],
  { k = 60, weights = [] }: RrfOptions = {},
): { id: Id; score: number }[] {
  const scores = new Map<Id, number>();
  for (const [list, ids] of lists.entries()) {
    for (const [position, id] of ids.entries()) {
      scores.set(id, (scores.get(id) ?? 0) + (weights[list] ?? 1) / (k + position + 1));
    }
  }
  return Array.from(scores, ([id, score]) => ({ id, score })).sort(byScore);
}
