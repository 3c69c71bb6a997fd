import type { ErrorCode } from "../errors.ts";

/** Each stage improves on the one before. */
export const STAGES = ["keyword", "instant", "model", "rerank"] as const;
export type Stage = (typeof STAGES)[number];

export interface SearchOptions {
  /** The most hits to return. 10 by default. */
  limit?: number;
  /** The stage to load and reach. By default, the best one that needs no model to load. */
  upTo?: Stage;
  /** The most sections of a hit. By default up to three, of those that come with the best one's download. */
  sections?: number;
  /** The `k` of reciprocal rank fusion. 10 by default. */
  k?: number;
  signal?: AbortSignal;
}

export interface Results {
  query: string;
  /** What was searched for instead, where a word was completed or corrected. */
  mendedQuery?: string;
  /** The stage that these hits come from. */
  stage: Stage;
  /** Why a later stage that was asked for is missing. */
  shortfall?: { stage: Stage; code: ErrorCode; message: string };
  hits: Hit[];
}

/** A page. Its excerpt is that of its best section. All strings are plain text, never HTML. */
export interface Hit extends Excerpt {
  id: string;
  url: string;
  title: string;
  /** Comparable only within one `Results`. */
  score: number;
  /** Best first, and never empty. */
  sections: HitSection[];
}

export interface HitSection extends Excerpt {
  /** The nearest heading, or the page's title. */
  title: string;
  /** The headings that lead to it, outermost first, its own last. */
  headings: string[];
  /** The page's address with the section's anchor. */
  url: string;
}

export interface Excerpt {
  excerpt: string;
  /** Where the query's words are in the excerpt, as arguments for `slice`. */
  marks: [start: number, end: number][];
}
