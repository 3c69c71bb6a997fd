import type { Query } from "../keyword/query.ts";
import { byScore, pageScore, type Ranking, type ScoredChunk } from "./pages.ts";
import { reciprocalRankFusion } from "./rrf.ts";

/** Lists of pages are short, and a small k lets a list's first place matter. */
export const DEFAULT_K = 10;

export interface WeightedRanking {
  ranking: Ranking;
  weight: number;
}

/** How much of the say goes to meaning rather than to keywords: little for a code, half for several words. */
export function meaningShare({ tokenCount, identifiers }: Query, hasModel: boolean): number {
  if (tokenCount === 1) return identifiers.length > 0 ? 0.15 : 0.35;
  // A sum of word vectors blurs as the words grow many, while the model reads them in order.
  return tokenCount > 4 && !hasModel ? 0.35 : 0.5;
}

/** Fuses the pages, and the chunks within each. An exact page stays above all others. */
export function fusePages(lists: readonly WeightedRanking[], k: number): Ranking {
  const options = { k, weights: lists.map(({ weight }) => weight) };
  const byPage = lists.map(({ ranking }) => new Map(ranking.map((entry) => [entry.page, entry])));
  const pages = reciprocalRankFusion(
    byPage.map((entries) => [...entries.keys()]),
    options,
  );
  const bestPossible = options.weights.reduce((sum, weight) => sum + weight, 0) / (k + 1);
  return pages
    .map(({ id: page, score }) => {
      const entries = byPage.map((entries) => entries.get(page));
      const exact = entries.some((entry) => entry?.exact);
      // The other lists may prefer a chunk that lacks the identifier.
      const sources = entries.map((entry) => (entry && (entry.exact || !exact) ? entry.chunks : []));
      const chunks = reciprocalRankFusion(
        sources.map((chunks) => chunks.map(({ chunk }) => chunk)),
        options,
      );
      return {
        page,
        score: score + (exact ? bestPossible : 0),
        chunks: chunks.map(({ id, score }) => ({ chunk: id, score })),
      };
    })
    .sort(byScore);
}

export interface Candidate {
  page: number;
  chunk: number;
}

/** The chunks that the lists, fused, put first, whatever pages they are on. */
export function leadingChunks(lists: readonly WeightedRanking[], k: number, count: number): Candidate[] {
  const pageOf = new Map<number, number>();
  const chunkLists = lists.map(({ ranking }) => {
    for (const { page, chunks } of ranking) for (const { chunk } of chunks) pageOf.set(chunk, page);
    return ranking
      .flatMap(({ chunks }) => chunks)
      .sort(byScore)
      .map(({ chunk }) => chunk);
  });
  return reciprocalRankFusion(chunkLists, { k, weights: lists.map(({ weight }) => weight) })
    .slice(0, count)
    .map(({ id: chunk }) => ({ chunk, page: pageOf.get(chunk)! }));
}

/** Groups a reranker's logits into pages. They can be negative, so each counts from the lowest. */
export function rankByLogits(candidates: readonly Candidate[], logits: readonly number[]): Ranking {
  const lowest = Math.min(...logits);
  const pages = new Map<number, ScoredChunk[]>();
  for (const [at, { page, chunk }] of candidates.entries()) {
    pages.set(page, [...(pages.get(page) ?? []), { chunk, score: logits[at]! - lowest }].sort(byScore));
  }
  return Array.from(pages, ([page, chunks]) => ({ page, score: pageScore(chunks), chunks })).sort(byScore);
}
