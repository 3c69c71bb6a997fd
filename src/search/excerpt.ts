import type { Analyser } from "../words/analyser.ts";
import type { Excerpt } from "./results.ts";

/** Each term of a query with its weight, idf included. */
export type TermWeights = ReadonlyMap<string, number>;

/** Words shown before the first match, where no sentence starts nearby. */
const LEAD_IN = 4;
/** A term this much lighter than the heaviest, such as "the", is not marked. */
const MIN_MARKED_SHARE = 0.1;
/** Bounds the odd text whose few tokens are very long. */
const MAX_TOKEN_WIDTH = 20;

/** The run of `length` tokens that is richest in the query's terms, or the start of the text if it has none. */
export function excerptOf(text: string, weights: TermWeights, length: number, analyser: Analyser): Excerpt {
  const tokens = analyser.tokens(text);
  const matches = tokens.flatMap((token, at) =>
    token.pieces
      .filter(({ term }) => weights.has(term))
      .map(({ term, start, end }) => ({ at, term, start: token.start + start, end: token.start + end })),
  );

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

  const faintest = MIN_MARKED_SHARE * Math.max(...weights.values());
  const marks: Excerpt["marks"] = [];
  for (const { term, start, end } of matches) {
    if (start < from || end > to || weights.get(term)! < faintest) continue;
    const mark: [number, number] = [start - from + opening.length, end - from + opening.length];
    const previous = marks.at(-1);
    if (previous && mark[0] <= previous[1]) previous[1] = Math.max(previous[1], mark[1]);
    else marks.push(mark);
  }
  return { excerpt: opening + body.replaceAll("\n", " ") + (to < text.length ? " …" : ""), marks };
}
