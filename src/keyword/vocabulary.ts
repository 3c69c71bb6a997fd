import type { Chunk } from "../documents/chunks.ts";
import type { Analyser, Piece } from "../words/analyser.ts";
import { ENGLISH } from "../words/english.ts";
import type { Field } from "./bm25.ts";
import { STANDING } from "./term.ts";

/** A chunk with this share of English stop words has an English sentence or two. */
const ENGLISH_STOP_SHARE = 0.06;
const ENGLISH_STOP_WORDS = new Set(ENGLISH.stopwords);
/** A name is in lower case at most this often, as in an address or a command. */
const LOWER_NAME_SHARE = 0.2;

/** How a word is used. */
interface Usage {
  word: string;
  term: string;
  /** How many chunks hold it, and the last that did. */
  chunks: number;
  lastChunk: number;
  /** Occurrences in lower case, and capitalised within a sentence. */
  lower: number;
  capitalised: number;
  isInEnglish: boolean;
}

/** Reads chunks into pieces, and takes note of how each word is written. */
export class Vocabulary {
  private readonly usages = new Map<string, Usage>();
  private chunk = 0;

  constructor(private readonly analyser: Analyser) {}

  read({ page, headings, text, aside = "" }: Chunk): Record<Field, Piece[]> {
    this.chunk++;
    const fields = {
      title: this.piecesOf(page.title, false),
      heading: this.piecesOf(headings.join("\n"), false),
      text: this.piecesOf(text, true),
      aside: this.piecesOf(aside, false),
    };
    if (!this.analyser.english && this.looksEnglish(fields.text))
      for (const { word } of Object.values(fields).flat()) this.usages.get(word)!.isInEnglish = true;
    return fields;
  }

  byTerm(): Map<string, Usage[]> {
    const terms = new Map<string, Usage[]>();
    for (const usage of this.usages.values())
      terms.get(usage.term)?.push(usage) ?? terms.set(usage.term, [usage]);
    return terms;
  }

  standingOf(words: readonly Usage[]): number {
    const lower = words.reduce((sum, { lower }) => sum + lower, 0);
    const capitalised = words.reduce((sum, { capitalised }) => sum + capitalised, 0);
    // German capitalises every noun.
    if (/^(de|lb)\b/.test(this.analyser.language)) return STANDING.common;
    if (capitalised > 0 && lower <= LOWER_NAME_SHARE * (lower + capitalised)) return STANDING.name;
    return lower === 0 ? STANDING.neverLower : STANDING.common;
  }

  /** For each English term of the English passages, the terms that its words have in this language. */
  englishTerms(): Map<string, Set<string>> {
    const terms = new Map<string, Set<string>>();
    for (const { word, term, isInEnglish } of this.usages.values()) {
      const english = isInEnglish && !ENGLISH_STOP_WORDS.has(word) && this.analyser.englishTermOf(word);
      if (english) terms.set(english, (terms.get(english) ?? new Set()).add(term));
    }
    return terms;
  }

  private piecesOf(text: string, isProse: boolean): Piece[] {
    const all: Piece[] = [];
    let end = -2;
    for (const token of this.analyser.tokens(text)) {
      const isWithinSentence = isProse && token.start === end + 1 && text[end] === " ";
      for (const piece of token.pieces) {
        // Pairs overlap, so a character is the second half of one and the first of the next.
        if (piece.kind === "character" && token.start + piece.end <= end) continue;
        all.push(piece);
        const usage = this.usageOf(piece);
        if (usage.lastChunk !== this.chunk) usage.chunks++;
        usage.lastChunk = this.chunk;
        if (!piece.isCapitalised) usage.lower++;
        else if (isWithinSentence && piece === token.pieces[0]) usage.capitalised++;
      }
      end = token.end;
    }
    return all;
  }

  private usageOf({ word, term }: Piece): Usage {
    let usage = this.usages.get(word);
    if (!usage) {
      usage = { word, term, chunks: 0, lastChunk: 0, lower: 0, capitalised: 0, isInEnglish: false };
      this.usages.set(word, usage);
    }
    return usage;
  }

  private looksEnglish(pieces: readonly Piece[]): boolean {
    const telling = pieces.filter(
      ({ word }) => ENGLISH_STOP_WORDS.has(word) && !this.analyser.isStopWord(word),
    );
    return telling.length > ENGLISH_STOP_SHARE * pieces.length;
  }
}
