/** What an owner says about ranking. Pages are named by their paths in the site. */
export interface Curation {
  /** Groups of words or phrases that mean the same. */
  synonyms?: string[][];
  /** By a pattern of paths: above 1 to rank higher, below 1 to rank lower. */
  boosts?: Record<string, number>;
  /** By a query: the pages that come first for it, in this order. */
  pins?: Record<string, string | string[]>;
}
