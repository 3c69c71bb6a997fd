/** A stretch of a query that pages must have, or must not. */
export interface Operator {
  kind: "phrase" | "exclusion";
  start: number;
  end: number;
  /** Without its quotes and its minus. */
  text: string;
  isQuoted: boolean;
}

/** After a minus, one Latin letter is a flag and a number is a number. A quote after a digit means inches. */
const OPERATOR =
  /((?<!\S)-)?(?<![a-z\d])["“”„]([^"“”„]*)["“”]|(?<!\S)-(?![a-z](?![\p{L}\p{N}]))((?=\p{N}*\p{L})[^\s"“”„]+)/giu;

/** Finds `"a phrase"`, `-word` and `-"a phrase"`. A quote that is not closed means nothing. */
export function operatorsIn(typed: string): Operator[] {
  return Array.from(typed.matchAll(OPERATOR), ({ 0: whole, 1: minus, 2: quoted, 3: word, index }) => ({
    kind: minus || word ? "exclusion" : "phrase",
    start: index,
    end: index + whole.length,
    text: quoted ?? word!,
    isQuoted: quoted !== undefined,
  }));
}
