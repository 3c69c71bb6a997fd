/** Ranks hide weakness: every list has a first place. These say whether it is worth anything. */
import type { Ranking } from "./pages.ts";

/** How near a page must be by meaning to be listed for that alone, and to count as an answer. */
export interface SimilarityThresholds {
  faint: number;
  close: number;
  /** The same where the site has some of the query's words, but too few. */
  closeDespiteWords: number;
}

/** The share of a query's words, by weight, that makes an answer: without a word from meaning, and against its word. */
const COVERAGE = { alone: 0.4, overruling: 0.6 };
/** The best coverage is looked for among this many pages. */
const LEADING_PAGES = 3;
/** Beside the nearest page, one that has less than this share of its similarity is faint too. */
const SHARE_OF_NEAREST = 1 / 3;

/** A sum of word vectors is rough, so the more chunks there are, the nearer some come by chance. */
export function thresholdsOfWords(chunkCount: number): SimilarityThresholds {
  const faint = 0.075 + 0.012 * Math.log(chunkCount);
  return { faint, close: 1.5 * faint, closeDespiteWords: 1.9 * faint };
}

/** `unrelated` is the cosine that the model gives to texts that have nothing in common. A word table adds to all. */
export function thresholdsOfModel(unrelated: number, withWords: boolean): SimilarityThresholds {
  const above = (share: number) => unrelated + share * (withWords ? 1.3 : 1) * (1 - unrelated);
  return { faint: above(0.19), close: above(0.27), closeDespiteWords: above(0.3) };
}

/** Models differ in the cosine that they give to unrelated texts. This puts one's cosines on the scale of another's. */
export function rescale(cosines: Float32Array, ownUnrelated: number, otherUnrelated: number): void {
  if (ownUnrelated === otherUnrelated) return;
  const stretch = (1 - otherUnrelated) / (1 - ownUnrelated);
  for (let at = 0; at < cosines.length; at++)
    if (cosines[at]! > 0) cosines[at] = otherUnrelated + (cosines[at]! - ownUnrelated) * stretch;
}

/** The meaning list, less the pages that have none of the query's words and are only faintly near it. */
export function withoutFaint(near: Ranking, keyword: Ranking, { faint }: SimilarityThresholds): Ranking {
  const matched = new Set(keyword.map(({ page }) => page));
  const least = Math.max(faint, SHARE_OF_NEAREST * (near[0]?.chunks[0]?.score ?? 0));
  return near.filter(({ page, chunks }) => chunks[0]!.score >= least || matched.has(page));
}

/** From 0 to 1: how much of the query the leading pages hold. */
export function coverageOf(keyword: Ranking): number {
  return Math.max(0, ...keyword.slice(0, LEADING_PAGES).map(({ coverage = 1 }) => coverage));
}

/** Without `thresholds`, as for a caller's own vectors, any page that is found by meaning counts. */
export function isClose(keyword: Ranking, near?: Ranking, thresholds?: SimilarityThresholds): boolean {
  if (keyword.some(({ exact, pin, definition }) => exact || pin !== undefined || definition)) return true;
  const coverage = coverageOf(keyword);
  if (!near) return coverage >= COVERAGE.alone;
  const least = thresholds?.[coverage > 0 && coverage < COVERAGE.alone ? "closeDespiteWords" : "close"] ?? 0;
  return coverage >= COVERAGE.overruling || near.some(({ chunks }) => chunks[0]!.score >= least);
}
