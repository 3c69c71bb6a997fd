import type { Analyser } from "../words/analyser.ts";
import type { Excerpt, Span } from "./results.ts";

/** Each word of a query with its weight, idf included. */
export type WordWeights = ReadonlyMap<string, number>;

/** Words shown before the first match, where no sentence starts nearby. */
const LEAD_IN = 4;
/** A term this much lighter than the heaviest, such as "the", is not marked. */
const MIN_MARKED_SHARE = 0.1;
/** Bounds the odd text whose few tokens are very long. */
const MAX_TOKEN_WIDTH = 20;

/** The run of `length` tokens that is richest in the query's terms, or the start of the text if it has none. */
export function excerptOf(text: string, words: WordWeights, length: number, analyser: Analyser): Excerpt {
  const { tokens, matches, weights } = findMatches(text, words, analyser);
  const startsSentence = (at: number) =>
    at === 0 || /[.!?]\s|[。！？\n]/.test(text.slice(tokens[at - 1]!.end, tokens[at]!.start));
  let first = 0;
  let richest = 0;
  for (const { at } of matches) {
    let start = at;
    while (at - start < 2 * LEAD_IN && !startsSentence(start)) start--;
    if (!startsSentence(start)) start = at - LEAD_IN;
    const terms = new Set(
      matches.filter(({ at }) => at >= start && at < start + length).map(({ term }) => term),
    );
    const richness = [...terms].reduce((sum, term) => sum + weights.get(term)!, 0);
    if (richness > richest) [first, richest] = [start, richness];
  }
  // Near the end of the text, an earlier sentence can fill the room that is left.
  for (let start = first - 1; start >= Math.max(0, tokens.length - length); start--)
    if (startsSentence(start)) first = start;

  const from = first === 0 ? 0 : tokens[first]!.start;
  const last = first + length < tokens.length ? tokens[first + length - 1]!.end : text.length;
  const body = text
    .slice(from, Math.min(last, from + length * MAX_TOKEN_WIDTH))
    .replace(/[\ud800-\udbff]$/, "");
  const to = from + body.length;
  const opening = startsSentence(first) ? "" : "… ";

  const shift = opening.length - from;
  const marks = marksOf(matches, weights)
    .filter(([start, end]) => start >= from && end <= to)
    .map(([start, end]): Span => [start + shift, end + shift]);
  return { excerpt: opening + body.replaceAll("\n", " ") + (to < text.length ? " …" : ""), marks };
}

/** Where the query's words are in the whole of a text. */
export function spansOf(text: string, words: WordWeights, analyser: Analyser): Span[] {
  const { matches, weights } = findMatches(text, words, analyser);
  return marksOf(matches, weights);
}

interface Match {
  /** The token's number. */
  at: number;
  term: string;
  start: number;
  end: number;
}

function findMatches(text: string, words: WordWeights, analyser: Analyser) {
  const weights = new Map(Array.from(words, ([word, weight]) => [analyser.termOf(word), weight]));
  const tokens = analyser.tokens(text);
  const matches: Match[] = [];
  for (const [at, token] of tokens.entries()) {
    for (const { term, start, end } of token.pieces) {
      if (weights.has(term)) matches.push({ at, term, start: token.start + start, end: token.start + end });
    }
  }
  return { tokens, matches, weights };
}

function marksOf(matches: readonly Match[], weights: ReadonlyMap<string, number>): Span[] {
  // A title's term, which ends in a space, is never in the text.
  const faintest =
    MIN_MARKED_SHARE *
    Math.max(...Array.from(weights, ([term, weight]) => (term.endsWith(" ") ? 0 : weight)));
  const marks: Span[] = [];
  for (const { term, start, end } of matches) {
    if (weights.get(term)! < faintest) continue;
    const previous = marks.at(-1);
    if (previous && start <= previous[1]) previous[1] = Math.max(previous[1], end);
    else marks.push([start, end]);
  }
  return marks;
}
