import type { Analyser, Piece } from "../analysis/analyser.ts";
import { ENGLISH } from "../analysis/english.ts";
import { eachToken, type TokenKind } from "../analysis/tokens.ts";
import type { Chunk } from "../documents/chunks.ts";
import { CASING } from "./term.ts";
import { titleWord, withoutNumbering } from "./title.ts";

/** A chunk with this share of English stop words has an English sentence or two. */
const ENGLISH_STOP_SHARE = 0.06;
const ENGLISH_STOP_WORDS = new Set(ENGLISH.stopwords);
/** A name is in lower case at most this often, as in an address or a command. */
const LOWER_NAME_SHARE = 0.2;

/** How a word is used. */
export interface Usage {
  word: string;
  term: number;
  /** How many chunks hold it, and the last that did. */
  chunks: number;
  lastChunk: number;
  /** Occurrences in lower case, and capitalised within a sentence. */
  lower: number;
  capitalised: number;
  isInEnglish: boolean;
  /** Another word with the same term. */
  next: Usage | undefined;
  /** Its first occurrence, which other tokens share if they have the word in the same way. */
  occurrence: number;
}

/** A piece of a token. Its term and its form's are numbers in `terms`, the latter -1 if it has none. */
export interface Occurrence extends Pick<Piece, "end" | "kind" | "length" | "isCapitalised"> {
  usage: Usage;
  term: number;
  form: number;
}

/** A chunk as numbers in `occurrences`, field after field in the order of `FIELDS`. */
export interface ReadChunk {
  numbers: Uint32Array;
  ends: number[];
  /** In a page's first chunk, the term that stands for the whole title. */
  title: number | undefined;
}

/** Numbers the terms of chunks, and takes note of how each word is written. Each distinct token is analysed once. */
export class Vocabulary {
  readonly terms = new Map<string, number>();
  readonly usages = new Map<string, Usage>();
  readonly occurrences: Occurrence[] = [];
  /** By term, the last word that was found to have it. */
  readonly words: (Usage | undefined)[] = [];
  /** Where a token is in `pieces`: their number, and then each one's in `occurrences`. */
  private readonly tokens = new Map<string, number>();
  private readonly pieces: number[] = [];
  private chunk = 0;
  private page: Chunk["page"] | undefined;

  constructor(private readonly analyser: Analyser) {}

  read({ page, headings, text, anchorText = "" }: Chunk): ReadChunk {
    this.chunk++;
    const numbers: number[] = [];
    const ends = [page.title, headings.join("\n"), text, anchorText].map((field, at) =>
      this.readField(field, at === 2, numbers),
    );
    if (!this.analyser.english && this.looksEnglish(numbers.slice(ends[1], ends[2])))
      for (const number of numbers) this.occurrences[number]!.usage.isInEnglish = true;
    const title = page.id !== this.page?.id && titleWord(this.analyser.tokens(withoutNumbering(page.title)));
    this.page = page;
    return {
      numbers: new Uint32Array(numbers),
      ends,
      title: title ? this.numberOf(this.analyser.termOf(title)) : undefined,
    };
  }

  /** For each English term of the English passages, the terms that its words have in this language. */
  englishTerms(): Map<string, Set<number>> {
    const terms = new Map<string, Set<number>>();
    for (const { word, term, isInEnglish } of this.usages.values()) {
      const english = isInEnglish && !ENGLISH_STOP_WORDS.has(word) && this.analyser.englishTermOf(word);
      if (english) terms.set(english, (terms.get(english) ?? new Set()).add(term));
    }
    return terms;
  }

  /** Appends to `numbers`, and returns their new length. */
  private readField(text: string, isProse: boolean, numbers: number[]): number {
    let previousEnd = -2;
    eachToken(text, (start, end, kind) => {
      const token = text.slice(start, end);
      const first = this.tokens.get(token) ?? this.learn(token, kind);
      const count = this.pieces[first]!;
      if (count === 0) return;
      const isWithinSentence = isProse && start === previousEnd + 1 && text[previousEnd] === " ";
      for (let at = 1; at <= count; at++) {
        const number = this.pieces[first + at]!;
        const occurrence = this.occurrences[number]!;
        // Pairs overlap, so a character is the second half of one and the first of the next.
        if (occurrence.kind === "character" && start + occurrence.end <= previousEnd) continue;
        numbers.push(number);
        const { usage } = occurrence;
        if (usage.lastChunk !== this.chunk) usage.chunks++;
        usage.lastChunk = this.chunk;
        if (!occurrence.isCapitalised) usage.lower++;
        else if (isWithinSentence && at === 1) usage.capitalised++;
      }
      previousEnd = end;
    });
    return numbers.length;
  }

  private learn(token: string, tokenKind: TokenKind): number {
    const pieces = this.analyser.piecesOf(token, tokenKind);
    const first = this.pieces.length;
    this.pieces.push(pieces.length);
    for (const piece of pieces) this.pieces.push(this.occurrenceOf(piece));
    this.tokens.set(token, first);
    return first;
  }

  private occurrenceOf({ word, term, form: spelling, end, kind, length, isCapitalised }: Piece): number {
    let usage = this.usages.get(word);
    if (!usage) {
      const number = this.numberOf(term);
      const [next, occurrence] = [this.words[number], this.occurrences.length];
      usage = {
        word,
        term: number,
        chunks: 0,
        lastChunk: 0,
        lower: 0,
        capitalised: 0,
        isInEnglish: false,
        next,
        occurrence,
      };
      this.usages.set(word, usage);
      this.words[number] = usage;
    }
    const like = this.occurrences[usage.occurrence];
    if (kind === "word" && like?.kind === kind && like.isCapitalised === isCapitalised)
      return usage.occurrence;
    const form = spelling ? this.numberOf(this.analyser.termOf(spelling)) : -1;
    return this.occurrences.push({ usage, term: usage.term, form, end, kind, length, isCapitalised }) - 1;
  }

  private numberOf(term: string): number {
    let number = this.terms.get(term);
    if (number === undefined) {
      number = this.words.push(undefined) - 1;
      this.terms.set(term, number);
    }
    return number;
  }

  private looksEnglish(numbers: readonly number[]): boolean {
    const distinctive = numbers.filter((number) => {
      const { word } = this.occurrences[number]!.usage;
      return ENGLISH_STOP_WORDS.has(word) && !this.analyser.isStopWord(word);
    });
    return distinctive.length > ENGLISH_STOP_SHARE * numbers.length;
  }
}

/** A word, and the others that have its term. */
export function withSameTerm(usage: Usage | undefined): Usage[] {
  const words: Usage[] = [];
  for (let word = usage; word; word = word.next) words.push(word);
  return words;
}

export function casingOf(words: readonly Usage[], language: string): number {
  // German capitalises every noun.
  if (words.length === 0 || /^(de|lb)\b/.test(language)) return CASING.common;
  const lower = words.reduce((sum, { lower }) => sum + lower, 0);
  const capitalised = words.reduce((sum, { capitalised }) => sum + capitalised, 0);
  if (capitalised > 0 && lower <= LOWER_NAME_SHARE * (lower + capitalised)) return CASING.name;
  return lower === 0 ? CASING.neverLower : CASING.common;
}
