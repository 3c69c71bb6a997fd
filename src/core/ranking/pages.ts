import type { StoredDefinition } from "../format/names.ts";

export interface ScoredChunk {
  chunk: number;
  score: number;
}

/** The reasons for which a page is held on top, strongest first. */
export type Hold = "pinned" | "definition" | "exact" | "named";

export interface RankedPage {
  page: number;
  score: number;
  /** Its best chunks, best first. */
  chunks: ScoredChunk[];
  /** It holds a rare identifier of the query, whole. */
  exact?: boolean;
  /** It holds all the names in the query. */
  named?: boolean;
  /** The share of the query's words, by weight, that its best chunk holds. */
  coverage?: number;
  /** The weight of those words, where 1 is that of a word that only one chunk has. */
  evidence?: number;
  /** Its place among the pages that the owner has pinned for the query. */
  pin?: number;
  /** Where it defines the name that the query is. With a `rank` it is held on top, for a plain word after titles. */
  definition?: Omit<StoredDefinition, "name"> & { rank?: number; isWord?: boolean };
  boost?: number;
  /** In a fused order, why it is on top whatever its score. */
  held?: Hold;
  /** The same for near-identical pages. */
  duplicateCluster?: string;
}

/** Pages, best first. */
export type Ranking = RankedPage[];

const SECOND_CHUNK_SHARE = 0.25;
const FADING = 0.6;
/** The next one would count for a fiftieth. */
const CHUNKS_A_PAGE = 6;

/** A page scores its best chunk and a fading share of the next ones, so length alone does not win. */
export function pageScore(bestFirst: readonly ScoredChunk[]): number {
  const shareOf = (at: number) => (at === 0 ? 1 : SECOND_CHUNK_SHARE * FADING ** (at - 1));
  return bestFirst.reduce((sum, { score }, at) => sum + score * shareOf(at), 0);
}

const SECOND_NEAREST_SHARE = 0.4;
/** What a page of one chunk is taken to have for a second. */
const STAND_IN_SECOND = 0.9;

/** For similarity in meaning. Every chunk is somewhat near, so a sum would favour long pages; one alone may be chance. */
export function similarityScore([best, second]: readonly ScoredChunk[]): number {
  const next = second?.score ?? STAND_IN_SECOND * best!.score;
  return best!.score + SECOND_NEAREST_SHARE * (next - best!.score);
}

export function bestChunkScore([best]: readonly ScoredChunk[]): number {
  return best!.score;
}

/** No page scores more than this many times its best chunk. */
const MAX_GAIN = 1 + SECOND_CHUNK_SHARE / (1 - FADING);

/**
 * The `depth` best of the pages that have a chunk with a positive score.
 * Page `n` has the chunks from `pageStarts[n]` up to `pageStarts[n + 1]`.
 */
export function rankPages(
  scores: Float32Array,
  pageStarts: ArrayLike<number>,
  depth: number,
  scoreOf = pageScore,
): Ranking {
  let ranking: Ranking = [];
  // What a page must beat, once there are enough. Most then cost a comparison a chunk.
  let floor = 0;
  const gain = scoreOf === pageScore ? MAX_GAIN : 1;
  for (let page = 0; page < pageStarts.length - 1; page++) {
    const start = pageStarts[page]!;
    const end = pageStarts[page + 1]!;
    let best = 0;
    for (let chunk = start; chunk < end; chunk++) if (scores[chunk]! > best) best = scores[chunk]!;
    if ((end - start > 1 ? best * gain : best) <= floor) continue;
    const chunks = bestChunks(scores, start, end);
    const score = scoreOf(chunks);
    if (score > floor && ranking.push({ page, score, chunks }) >= 2 * depth) {
      ranking = ranking.sort(byScore).slice(0, depth);
      floor = ranking.at(-1)!.score;
    }
  }
  return ranking.sort(byScore).slice(0, depth);
}

function bestChunks(scores: Float32Array, start: number, end: number): ScoredChunk[] {
  const chunks: ScoredChunk[] = [];
  let floor = 0;
  for (let chunk = start; chunk < end; chunk++) {
    const score = scores[chunk]!;
    if (!(score > floor)) continue;
    let at = Math.min(chunks.length, CHUNKS_A_PAGE - 1);
    for (; at > 0 && chunks[at - 1]!.score < score; at--) chunks[at] = chunks[at - 1]!;
    chunks[at] = { chunk, score };
    floor = chunks[CHUNKS_A_PAGE - 1]?.score ?? 0;
  }
  return chunks;
}

export function byScore(a: { score: number }, b: { score: number }): number {
  return b.score - a.score;
}

/** Keeps the first page of each cluster of duplicates. */
export function withoutDuplicates(pages: Ranking): Ranking {
  const seen = new Set<string>();
  return pages.filter(
    ({ duplicateCluster: cluster }) => !cluster || (!seen.has(cluster) && seen.add(cluster)),
  );
}
