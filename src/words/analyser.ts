import { stem } from "porter2";
import { ENGLISH_STOP_WORDS, isEnglish } from "./english.ts";

/** One indexable part of a token. Offsets count UTF-16 units from the token's start. */
export interface Piece {
  start: number;
  end: number;
  /** As spelled, but without case or accents. */
  word: string;
  /** What the index stores: separators dropped, and stemmed. */
  term: string;
  /** Made of smaller pieces, as `dry-run` is. */
  compound: boolean;
}

/** A word or an identifier. Its first piece is the whole; `a.b_c` goes on with `a`, `b_c`, `b` and `c`. */
export interface Token {
  start: number;
  end: number;
  pieces: readonly Piece[];
}

/** Anything longer, such as base64, is not worth a place in the index. */
export const MAX_WORD_LENGTH = 64;
const MAX_REMEMBERED_TOKENS = 100_000;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\u30fc`;
const INVISIBLE = String.raw`\u00ad\u200c\u200d\u2060`;
// Each run of letters is one character class, which a regular expression engine scans fastest.
const LETTER = String.raw`[[\p{L}\p{N}]--[${UNSPACED}]]`;
const ATOM = String.raw`${LETTER}[${LETTER}\p{M}${INVISIBLE}]*`;
const CONTRACTION = String.raw`['’](?:[stdm]|re|ve|ll)\b`;
const JOINT = String.raw`(?:_+|::|->|[\-\u2010\u2011.\/:@])`;
const FLAG = String.raw`-(?<![\p{L}\p{N}\-]-)-?(?=\p{L})`;
const SHARP = String.raw`(?:\+\+|#)(?<=\p{L}[+#]+)(?![\p{L}\p{N}])`;
const TOKEN = new RegExp(
  String.raw`(?:${FLAG})?${ATOM}(?:${JOINT}${ATOM}|${CONTRACTION})*(?:${SHARP})?|([${UNSPACED}][${UNSPACED}\p{M}]*)`,
  "gv",
);
/** The words of a token: `a.b_c` holds the names `a` and `b_c`. */
const NAME = /[^-.:/@>+#](?:[^-.:/@>+#]|-(?!>))*/gu;
/** The words of a name: `HTTPServer_port` holds `HTTP`, `Server` and `port`. */
const PART = /\p{Lu}{2,}(?=\p{Lu}\p{Ll}{2})|[^-_\u2010\u2011](?:(?!(?<=\p{Ll})\p{Lu})[^-_\u2010\u2011])*/gu;
const CHARACTER = /\P{M}\p{M}*/gu;
const IGNORED = new RegExp(String.raw`[\s\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0640'’${INVISIBLE}]`, "gu");
/** Between digits a separator matters: 1.23 is not 12.3. */
const SEPARATOR = /(?<!\d)[-_./:@>\u2010]|[-_./:@>\u2010](?!\d)/g;

const analysers = new Map<boolean, Analyser>();

/** Shared, so that many segments remember each token once. */
export function analyserFor(language: string): Analyser {
  const english = isEnglish(language);
  if (!analysers.has(english)) analysers.set(english, new Analyser(language));
  return analysers.get(english)!;
}

/** Turns text into terms. The indexer and the browser must use the same one. */
export class Analyser {
  readonly english: boolean;
  private readonly known = new Map<string, readonly Piece[]>();

  constructor(language: string) {
    this.english = isEnglish(language);
  }

  tokens(text: string): Token[] {
    const tokens: Token[] = [];
    const add = (start: number, end: number) => {
      const pieces = this.piecesOf(text.slice(start, end));
      if (pieces.length > 0) tokens.push({ start, end, pieces });
    };
    // Not `matchAll`, which copies the expression at every call.
    for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
      const { 0: token, 1: unspaced, index } = match;
      if (!unspaced) {
        add(index, index + token.length);
        continue;
      }
      // Overlapping pairs need no dictionary, so every engine cuts them alike.
      const edges = [...Array.from(token.matchAll(CHARACTER), (match) => match.index), token.length];
      for (let at = 0; at < Math.max(1, edges.length - 2); at++) {
        add(index + edges[at]!, index + (edges[at + 2] ?? token.length));
      }
    }
    return tokens;
  }

  /** The term of a word that is already without case or accents, or of a title's words. */
  termOf(word: string): string {
    if (word.includes(" ")) return word.replace(/\S+/g, (each) => this.termOf(each));
    const flag = /^--?/.exec(word)?.[0] ?? "";
    const joined = word.replace(SEPARATOR, "");
    if (flag || !this.english || !/^[a-z]+$/.test(joined)) return flag + joined;
    return stem(joined);
  }

  isStopWord(word: string): boolean {
    return this.english && ENGLISH_STOP_WORDS.has(word);
  }

  private piecesOf(token: string): readonly Piece[] {
    let pieces = this.known.get(token);
    if (!pieces) {
      if (this.known.size >= MAX_REMEMBERED_TOKENS) this.known.clear();
      pieces = this.split(token, 0, /^[A-Z]?[a-z]+$/.test(token) ? [] : [/[^-].*/gu, NAME, PART]);
      this.known.set(token, pieces);
    }
    return pieces;
  }

  private split(text: string, start: number, [pattern, ...finer]: RegExp[]): Piece[] {
    const inner = pattern ? [...text.matchAll(pattern)] : [];
    if (inner[0]?.[0] === text) return this.split(text, start, finer);
    const parts = inner.flatMap((match) => this.split(match[0], start + match.index, finer));
    if (text.length > MAX_WORD_LENGTH) return parts;
    const word = /^\w+$/.test(text)
      ? text.toLowerCase()
      : text.normalize("NFKD").toLowerCase().replace(IGNORED, "").normalize("NFC");
    const term = this.termOf(word);
    if (!term) return parts;
    return [{ start, end: start + text.length, word, term, compound: parts.length > 0 }, ...parts];
  }
}
