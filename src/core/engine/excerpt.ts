import type { Analyser, TokenColumns } from "../analysis/analyser.ts";
import type { Excerpt, Span } from "./results.ts";

/** Each word of a query with its weight, idf included. */
export type WordWeights = ReadonlyMap<string, number>;

/** Words shown before the first match, where no sentence starts nearby. */
const LEAD_IN = 4;
/** A term this much lighter than the heaviest is not marked. */
const MIN_MARKED_SHARE = 0.1;
/** Bounds the odd text whose few tokens are very long. */
const MAX_TOKEN_WIDTH = 20;
/** In a script without spaces every character starts a token, and a word is about this many. */
const CHARACTERS_A_WORD = 2.5;

/** A text, and where a query's words are in it. */
export class MatchedText {
  readonly spans: Span[] = [];
  private readonly tokens: TokenColumns;
  /** `at` is the token's number. */
  private readonly matches: { at: number; term: string }[] = [];
  private readonly weights: Map<string, number>;

  constructor(
    private readonly text: string,
    words: WordWeights,
    analyser: Analyser,
  ) {
    // A title's word, which ends in a space, is never in the text.
    const wanted = [...words].filter(([word, weight]) => weight > 0 && !word.endsWith(" "));
    this.weights = new Map(wanted.map(([word, weight]) => [analyser.termOf(word), weight]));
    const inEnglish = new Map(wanted.map(([word]) => [analyser.englishTermOf(word), analyser.termOf(word)]));
    inEnglish.delete(undefined);
    const faintest = MIN_MARKED_SHARE * Math.max(...this.weights.values());
    const hasSubstance = [...words.keys()].some((word) => !word.endsWith(" ") && !analyser.isStopWord(word));
    // Half of a pair is marked only if it was asked for alone.
    const marksCharacters = [...words.keys()].every((word) => word.length === 1 || /\w|\s/.test(word));
    this.tokens = analyser.columns(text);
    for (let at = 0; at < this.tokens.starts.length; at++) {
      const offset = this.tokens.starts[at]!;
      for (const { word, term: own, start, end, kind } of this.tokens.pieces[at]!) {
        const term =
          inEnglish.size > 0 && !this.weights.has(own) ? inEnglish.get(analyser.englishTermOf(word)) : own;
        const weight = this.weights.get(term!);
        if (weight === undefined) continue;
        this.matches.push({ at, term: term! });
        if (
          weight < faintest ||
          (kind === "character" && !marksCharacters) ||
          (hasSubstance && analyser.isStopWord(word))
        )
          continue;
        const previous = this.spans.at(-1);
        if (previous && offset + start <= previous[1]) previous[1] = Math.max(previous[1], offset + end);
        else this.spans.push([offset + start, offset + end]);
      }
    }
  }

  /** About this many words: from `offset` on if that is given, and else those richest in the query's terms. */
  excerpt(words: number, offset?: number): Excerpt {
    const { text } = this;
    const { starts, ends, unspaced } = this.tokens;
    const length = Math.round(words * (1 + ((CHARACTERS_A_WORD - 1) * unspaced) / (starts.length || 1)));
    let first =
      offset === undefined
        ? this.richestStart(length)
        : Math.max(
            0,
            starts.findIndex((start) => start >= offset),
          );
    // Near the end of the text, an earlier sentence can fill the room that is left.
    for (let start = first - 1; offset === undefined && start >= Math.max(0, starts.length - length); start--)
      if (this.startsSentence(start)) first = start;

    const from = first === 0 ? 0 : starts[first]!;
    const last = first + length < starts.length ? ends[first + length - 1]! : text.length;
    const body = text
      .slice(from, Math.min(last, from + length * MAX_TOKEN_WIDTH))
      .replace(/[\ud800-\udbff]$/, "");
    const to = from + body.length;
    const opening = this.startsSentence(first) ? "" : "… ";
    const shift = opening.length - from;
    const marks = this.spans
      .filter(([start, end]) => start >= from && end <= to)
      .map(([start, end]): Span => [start + shift, end + shift]);
    return { excerpt: opening + body.replaceAll("\n", " ") + (to < text.length ? " …" : ""), marks };
  }

  private richestStart(length: number): number {
    let [first, richest] = [0, 0];
    for (const { at } of this.matches) {
      let start = at;
      while (at - start < 2 * LEAD_IN && !this.startsSentence(start)) start--;
      if (!this.startsSentence(start)) start = at - LEAD_IN;
      let richness = 0;
      for (const [term, weight] of this.weights) {
        if (
          this.matches.some((match) => match.term === term && match.at >= start && match.at < start + length)
        )
          richness += weight;
      }
      if (richness > richest) [first, richest] = [start, richness];
    }
    return first;
  }

  private startsSentence(at: number): boolean {
    if (at === 0) return true;
    const gap = this.text.slice(this.tokens.ends[at - 1], this.tokens.starts[at]);
    return gap !== " " && /[.!?]\s|[。！？\n]/.test(gap);
  }
}
