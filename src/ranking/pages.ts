export interface ScoredChunk {
  chunk: number;
  score: number;
}

export interface RankedPage {
  page: number;
  score: number;
  /** Its best chunks, best first. */
  chunks: ScoredChunk[];
  /** It holds a rare identifier of the query, whole. */
  exact?: boolean;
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

/** For nearness in meaning. Every chunk is somewhat near, so adding them up would favour long pages. */
export function bestChunkScore([best]: readonly ScoredChunk[]): number {
  return best!.score;
}

/**
 * Ranks the pages that have a chunk with a positive score.
 * Page `n` has the chunks from `pageStarts[n]` up to `pageStarts[n + 1]`.
 */
export function rankPages(scores: Float32Array, pageStarts: readonly number[], scoreOf = pageScore): Ranking {
  const ranking: Ranking = [];
  for (let page = 0; page < pageStarts.length - 1; page++) {
    const chunks: ScoredChunk[] = [];
    let floor = 0;
    for (let chunk = pageStarts[page]!, end = pageStarts[page + 1]!; chunk < end; chunk++) {
      const score = scores[chunk]!;
      if (!(score > floor)) continue;
      let at = Math.min(chunks.length, CHUNKS_A_PAGE - 1);
      for (; at > 0 && chunks[at - 1]!.score < score; at--) chunks[at] = chunks[at - 1]!;
      chunks[at] = { chunk, score };
      floor = chunks[CHUNKS_A_PAGE - 1]?.score ?? 0;
    }
    if (chunks.length > 0) ranking.push({ page, score: scoreOf(chunks), chunks });
  }
  return ranking.sort(byScore);
}

export function byScore(a: { score: number }, b: { score: number }): number {
  return b.score - a.score;
}
