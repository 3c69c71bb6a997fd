import type { Metadata } from "../documents/metadata.ts";
import { check, type Problem } from "../errors.ts";
import type { Hold } from "../ranking/pages.ts";
import type { Facets } from "./filter.ts";

/** Each stage improves on the one before. */
export const STAGES = ["keyword", "instant", "model", "rerank"] as const;
export type Stage = (typeof STAGES)[number];

export function checkStage(upTo: Stage): void {
  check("upTo", upTo, STAGES.includes(upTo), `one of ${STAGES.join(", ")}`);
}

/** What every answer says of itself. */
export interface Outcome {
  query: string;
  /** What was searched for instead, where a word was completed or corrected. */
  mendedQuery?: string;
  /** Whether a word was corrected, and not only completed. Search with `verbatim` to insist on what was typed. */
  corrected?: true;
  /** Nothing on the site is close to the query: any hits are only the nearest guesses. */
  distant?: true;
  /** On a site with several languages, those that were searched. */
  languages?: string[];
  /** The stage that the answer comes from. */
  stage: Stage;
  /** Why a later stage that was asked for is missing, or, if it names `keyword`, some hits or a correction. */
  shortfall?: { stage: Stage } & Problem;
  /** In a collection, how many chunks have no vector yet, and so are found only by keyword. */
  unembedded?: number;
}

export interface Results<Meta = Metadata> extends Outcome {
  hits: Hit<Meta>[];
  /** If asked for. */
  facets?: Facets;
}

/** Ranks count from 1. */
export interface Explanation {
  /** The lists that hold the hit, by name: `keyword`, `meaning`, `rerank` or a retriever's own. */
  lists: Record<string, { rank: number; score: number; weight: number }>;
  /** The fused order after each stage that held it. */
  steps: { stage: Stage; rank: number; score: number }[];
  /** Why it is on top whatever its places in the lists. */
  held?: Hold;
  /** The owner's factor on its fused score. */
  boost?: number;
}

/** Arguments for a string's `slice`. */
export type Span = [start: number, end: number];

/** A page. Its excerpt is that of its best section. All strings are plain text, never HTML. */
export interface Hit<Meta = Metadata> extends Excerpt {
  id: string;
  url: string;
  title: string;
  /** Comparable only within one `Results`. */
  score: number;
  language: string;
  /** The way to the page, outermost first. */
  breadcrumbs?: string[];
  /** What the page gives to be shown with it. `image` is a whole address. */
  details?: Record<string, string>;
  /** The owner has put it here for this query. */
  pinned?: true;
  /** Best first, and never empty. */
  sections: HitSection[];
  /** In a collection, where the query's words are in the text as it was put, within the best chunks. */
  matches?: Span[];
  metadata?: Meta;
  /** If asked for. */
  explanation?: Explanation;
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
  /** Where the query's words are in the excerpt. */
  marks: Span[];
}
