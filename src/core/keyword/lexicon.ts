import type { Spelling } from "./spelling.ts";

/** Words in a row, in each of the ways that they may have been indexed. */
export type Phrase = string[][];

/** What reading a query needs to know of an index. */
export interface Lexicon {
  /** How many chunks hold the word, in any of its forms. */
  count(word: string): Promise<number>;
  /** Whether the index has the word in this very spelling. It errs towards yes. */
  isSpelled(word: string): Promise<boolean>;
  /** See `CASING`. */
  casing(word: string): Promise<number>;
  spellings(prefix: string): Promise<Spelling[]>;
  /** The words that consist of one letter and then this. */
  endingIn(rest: string): Promise<string[]>;
  has(phrase: Phrase): Promise<boolean>;
  hasRealWords: boolean;
  /** Whether the language has the word, though the index may not. */
  isRealWord(word: string): Promise<boolean>;
  /** The owner's groups of words that mean the same. */
  synonyms(): Promise<string[][]>;
}
