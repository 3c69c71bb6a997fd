/** Ranking: from the scores of chunks to lists of pages, and from several lists to one order. */
import { groupBy } from "../util/maps.ts";
import type { Fusion } from "./methods.ts";
import {
  byScore,
  type Hold,
  pageScore,
  type RankedPage,
  type Ranking,
  type ScoredChunk,
  withoutDuplicates,
} from "./pages.ts";
import { reciprocalRankFusion } from "./rrf.ts";

/** Lists of pages are short, and a small k lets a list's first place matter. */
export const DEFAULT_K = 10;

/** Odds of about seven to one. */
const CONFIDENT_LOGIT_SPREAD = 2;

export interface List {
  name: string;
  ranking: Ranking;
  weight: number;
}

/**
 * The `limit` best pages of the lists fused, each with its chunks fused. The `pinned` ones come first,
 * in a list or not. Next are definitions and exact matches, and then the best page that has the query's names, so that no look-alike beats it.
 */
export function fusePages(
  lists: readonly List[],
  fusion: Fusion,
  limit = Infinity,
  pinned: Ranking = [],
): Ranking {
  const rankings = [...lists.map(({ ranking }) => ranking), pinned];
  const byPage = rankings.map((ranking) => new Map(ranking.map((entry) => [entry.page, entry])));
  const scored = fusion(
    lists.map(({ name, weight, ranking }) => ({
      name,
      weight,
      entries: ranking.map(({ page, score }) => ({ id: page, score })),
    })),
  );
  const unlisted = pinned.filter(({ page }) => !scored.some(({ id }) => id === page));
  const fused = [...scored, ...unlisted.map(({ page }) => ({ id: page, score: 0 }))]
    .filter(({ id }) => byPage.some((entries) => entries.has(id)))
    .map(({ id, score }) => {
      const page: RankedPage = { page: id, score, chunks: [], exact: false };
      for (const entries of byPage) {
        const entry = entries.get(id);
        page.exact ||= !!entry?.exact;
        page.named ||= entry?.named;
        page.pin ??= entry?.pin;
        page.definition ??= entry?.definition;
        page.boost ??= entry?.boost;
        page.duplicateCluster ??= entry?.duplicateCluster;
      }
      page.score *= page.boost ?? 1;
      return page;
    })
    .sort(byScore);

  const defining = fused
    .filter(({ definition }) => definition?.rank !== undefined)
    .sort((a, b) => a.definition!.rank! - b.definition!.rank!);
  const holds: [Hold, Ranking][] = [
    ["pinned", fused.filter(({ pin }) => pin !== undefined).sort((a, b) => a.pin! - b.pin!)],
    ["definition", defining.filter(({ definition }) => !definition!.isWord)],
    ["exact", fused.filter(({ exact }) => exact)],
    ["definition", defining],
    ["named", fused.filter(({ named }) => named).slice(0, 1)],
  ];
  for (const [reason, pages] of holds) for (const page of pages) page.held ??= reason;
  const held = new Set(holds.flatMap(([, pages]) => pages));
  const pages = withoutDuplicates([...held, ...fused.filter((entry) => !held.has(entry))]);
  // Scores are raised to agree with the order.
  for (let at = Math.min(held.size, pages.length - 1) - 1; at >= 0; at--)
    pages[at]!.score = Math.max(pages[at]!.score, pages[at + 1]!.score);
  return pages.slice(0, limit).map((page) => {
    // The other lists may prefer a chunk that lacks the identifier.
    const sources = byPage
      .map((entries) => entries.get(page.page))
      .map((entry) => (entry && (entry.exact || !page.exact) ? entry.chunks : []));
    const chunks = fuseChunks(lists, sources.slice(0, -1));
    return { ...page, chunks: chunks.length > 0 ? chunks : sources.at(-1)! };
  });
}

export interface Candidate extends ScoredChunk {
  page: number;
}

/** The chunks that the lists, fused, put first, whatever pages they are on. */
export function leadingChunks(lists: readonly List[], count: number): Candidate[] {
  const pageOf = new Map<number, number>();
  const sources = lists.map(({ ranking }) => {
    for (const { page, chunks } of ranking) for (const { chunk } of chunks) pageOf.set(chunk, page);
    return ranking.flatMap(({ chunks }) => chunks).sort(byScore);
  });
  return fuseChunks(lists, sources)
    .slice(0, count)
    .map((scored) => ({ ...scored, page: pageOf.get(scored.chunk)! }));
}

function fuseChunks(lists: readonly List[], sources: readonly ScoredChunk[][]): ScoredChunk[] {
  const numbers = sources.map((chunks) => chunks.map(({ chunk }) => chunk));
  const fused = reciprocalRankFusion(numbers, { k: DEFAULT_K, weights: lists.map(({ weight }) => weight) });
  return fused.map(({ id, score }) => ({ chunk: id, score }));
}

/** Groups a reranker's logits into pages. They can be negative, so a page's further chunks count from the lowest. */
export function rankByLogits(
  candidates: readonly Omit<Candidate, "score">[],
  logits: readonly number[],
  scoreOf = pageScore,
): Ranking {
  const lowest = Math.min(...logits);
  const pages = groupBy(candidates.keys(), (at) => candidates[at]!.page);
  return Array.from(pages, ([page, ats]) => {
    const chunks = ats.map((at) => ({ chunk: candidates[at]!.chunk, score: logits[at]! })).sort(byScore);
    const shifted = chunks.map(({ chunk, score }) => ({ chunk, score: score - lowest }));
    return { page, score: lowest + scoreOf(shifted), chunks };
  }).sort(byScore);
}

/** From 0 to 1. A cross-encoder that finds nothing relevant gives nearly equal logits, whose order is noise. */
export function confidence(logits: readonly number[]): number {
  return logits.length > 1
    ? Math.min(1, (Math.max(...logits) - Math.min(...logits)) / CONFIDENT_LOGIT_SPREAD)
    : 1;
}

/** The reranked pages in the reranker's order, and below them the rest as they were. */
export function replaceOrder(fused: Ranking, reranked: Ranking): Ranking {
  const taken = new Set(reranked.map(({ page }) => page));
  const shown = new Set(fused.map(({ page }) => page));
  const floor = reranked.at(-1)?.score ?? 0;
  return [
    ...fused
      .filter(({ pin }) => pin !== undefined)
      .map((entry) => ({ ...entry, score: reranked[0]?.score ?? 0 })),
    ...reranked.filter(({ page }) => shown.has(page)),
    ...fused
      .filter(({ page }) => !taken.has(page))
      .map((entry, at) => ({ ...entry, score: floor - at - 1, held: undefined })),
  ].filter(({ page }) => shown.delete(page));
}

/**
 * A page that a list could not judge takes its rank in `other` there too, or it would sink for that: one that has
 * no vector yet, or is in a language that the reranker cannot read.
 */
export function withUnjudged(judged: Ranking, other: Ranking, couldJudge: readonly boolean[]): Ranking {
  const ranking = [...judged];
  for (const [rank, { page, chunks }] of other.entries()) {
    if (couldJudge[rank] || judged.some((entry) => entry.page === page)) continue;
    const score = (ranking[rank] ?? ranking.at(-1))?.score ?? 1;
    ranking.splice(rank, 0, { page, score, chunks: chunks.map(({ chunk }) => ({ chunk, score })) });
  }
  return ranking;
}
