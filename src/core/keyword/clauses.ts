import type { Analyser, Piece, Token } from "../analysis/analyser.ts";
import type { QueryTerm } from "./correction.ts";
import { titleWord } from "./title.ts";

/** Up to this many words, a query is keywords rather than a sentence. */
export const FEW_WORDS = 4;

const STOP_WORD_WEIGHT = 0.3;
/** For the parts of an identifier that the site has whole. */
const PART_WEIGHT = 0.3;
/** On top of an identifier's own weight, where it is spelled as it was typed. */
const FORM_WEIGHT = 0.3;
/** For the ways in which the last word may go on, other than the one that replaces it. */
const COMPLETION_WEIGHT = 0.25;
const SYNONYM_WEIGHT = 0.8;

export interface Clause {
  word: string;
  /** Before idf. */
  weight: number;
  /** A filler, such as "the", makes no match alone. An identifier or a title can match exactly. */
  kind: "filler" | "plain" | "exact";
  /** Whether it was asked for, and is not an alternative. A page that lacks it lacks something. */
  isAsked?: boolean;
  /** For an identifier, the clause that stands for its very spelling. */
  form?: string;
}

/** `joined` are neighbours read as one word, and `synonyms` the owner's other words for the query's. */
export function clausesOf(
  terms: readonly QueryTerm[],
  joined: readonly (string | undefined)[],
  synonyms: readonly Token[][],
  analyser: Analyser,
): Clause[] {
  const clauses = new Map<string, Clause>();
  const add = (clause: Clause) => {
    const term = analyser.termOf(clause.word);
    const rival = clauses.get(term);
    if (!rival || clause.weight > rival.weight || clause.kind === "exact") clauses.set(term, clause);
  };
  const isSlight = ({ word, kind }: Piece) =>
    analyser.isStopWord(word) || (kind === "symbol" && word.length === 1);
  const hasSubstance = terms.some(({ pieces }) => !pieces.every(isSlight));

  for (const { pieces, known, completions } of terms) {
    for (const [rank, piece] of pieces.entries()) {
      const { word, form } = piece;
      const isPart = rank > 0 && (known || piece.kind === "character");
      const weight = (isSlight(piece) ? STOP_WORD_WEIGHT : 1) * (isPart ? PART_WEIGHT : 1);
      // Half of a pair of characters is seldom the same word.
      const isFiller =
        (isSlight(piece) && hasSubstance) || (piece.kind === "character" && terms.length <= FEW_WORDS);
      // In a sentence, `well-known` is no identifier.
      const isProse = terms.length > FEW_WORDS && /^\p{L}+(-\p{L}+)+$/u.test(word);
      const isExact = rank === 0 && known && isIdentifier(piece) && !isProse;
      // A pair that spans two words need be on no page.
      const isAsked = pieces.some(({ kind }) => kind === "character")
        ? piece.kind === "character"
        : !isSlight(piece) && !isPart && (known || piece.kind !== "compound" || isIdentifier(piece));
      add({ word, weight, kind: isExact ? "exact" : isFiller ? "filler" : "plain", isAsked, form });
      if (isExact && form) add({ word: form, weight: FORM_WEIGHT, kind: "plain" });
    }
    for (const word of completions) add({ word, weight: COMPLETION_WEIGHT, kind: "plain" });
  }
  for (const word of joined) if (word) add({ word, weight: 1, kind: "plain" });
  for (const tokens of synonyms) {
    const pieces = tokens.map(({ pieces }) => pieces[0]!).filter((piece) => !isSlight(piece));
    for (const { word } of pieces)
      add({ word, weight: SYNONYM_WEIGHT / Math.sqrt(pieces.length), kind: "plain" });
  }
  const title = titleWord(terms);
  if (title) add({ word: title, weight: 1, kind: "exact" });
  return [...clauses.values()];
}

export function isIdentifier({ word, kind }: Piece): boolean {
  return (
    kind === "compound" || (kind === "symbol" && word.length > 1) || /\d.*\d|\d\p{L}|\p{L}\d/u.test(word)
  );
}
