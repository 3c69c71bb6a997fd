import type { Token } from "../analysis/analyser.ts";

/** What generators add to a title: "Chapter 11. ", "F.2.1. " or a manual section such as "(1)". */
const NUMBERING = /^(?:\p{L}+\s)?(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*\.\s|\(\d\w?\)$/gu;
/** Nobody types a longer title exactly. */
const MAX_TITLE_TOKENS = 8;

export function withoutNumbering(title: string): string {
  return title.replace(NUMBERING, "");
}

/**
 * One "word" for a whole title, which a query has only if it is that title. No other has a space, so it meets
 * no other term, and it sorts right after the title's first word and so shares that word's shard.
 */
export function titleWord(tokens: readonly Pick<Token, "pieces">[]): string | undefined {
  const words = tokens.flatMap(({ pieces }) => pieces.filter(({ kind }) => kind === "word"));
  if (words.length === 0 || words.length > MAX_TITLE_TOKENS) return undefined;
  return words.map(({ word }) => `${word} `).join("");
}
