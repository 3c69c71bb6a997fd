/** Text analysis: tokens, folding and stemming, for each language. The same in the indexer and in a search. */
import { ENGLISH, isEnglish } from "./english.ts";
import { fold } from "./fold.ts";
import { charactersOf, eachToken, type TokenKind } from "./tokens.ts";

/** What is particular to a language. The stemmer gets words without case or accents. */
export interface LanguageRules {
  stemmer(word: string): string;
  stopwords: readonly string[];
}

/** One indexable part of a token. Offsets count UTF-16 units from the token's start. */
export interface Piece {
  start: number;
  end: number;
  /** As spelled, but without case or accents. */
  word: string;
  /** What the index stores: separators dropped, and stemmed. */
  term: string;
  /** A `compound` is made of the pieces that follow it, as `dry-run` is. A `character` is half of a pair. */
  kind: "word" | "compound" | "character" | "symbol";
  /** How many pieces of the kind `word` it consists of. A character stands in the place of its pair. */
  length: number;
  /** For a compound, a "word" that only this very spelling has. */
  form?: string;
  isCapitalised: boolean;
}

/** A word or an identifier. Its first piece is the whole; `a.b_c` goes on with `a`, `b_c`, `b` and `c`. */
export interface Token {
  start: number;
  end: number;
  kind: TokenKind;
  pieces: readonly Piece[];
}

/** A text's tokens, and how many of them are pairs of characters. */
export interface TokenColumns {
  starts: readonly number[];
  ends: readonly number[];
  pieces: readonly Token["pieces"][];
  unspaced: number;
}

/** Anything longer, such as base64, is not worth a place in the index. */
export const MAX_WORD_LENGTH = 64;
export const MAX_REMEMBERED_TOKENS = 100_000;
/** About 4 MB. */
const MAX_RECENT_TEXTS = 2000;

/** A token without its sigil, or a version without its `v`. */
const BARE = /(?![vV]\d+\.\d)[^-$@#%\\._].*/gu;
/** The words of a token: `a.b_c` holds the names `a` and `b_c`. */
const NAME = /[^-.:/@>+#](?:[^-.:/@>+#]|-(?!>))*/gu;
/** The words of a name: `HTTPServer_port` holds `HTTP`, `Server` and `port`. */
const PART =
  /\p{Lu}{2,}(?=\p{Lu}\p{Ll}{2})|[^-_\u2010\u2011](?:(?!(?<=\p{Ll}[\p{M}\p{DI}]*)\p{Lu})[^-_\u2010\u2011])*/gu;
/** Between digits a separator matters: 1.23 is not 12.3. */
const SEPARATOR = /(?<!\d)[-_./:@>]|[-_./:@>](?!\d)/g;
/** The scripts in which one character can be a word. */
const WORDLIKE = /^[\p{sc=Han}\p{sc=Hangul}]/u;

/** Terms of other kinds carry a mark that sorts them right after the plain term, and so into its shard. */
const FORM_MARK = "\t";
const ENGLISH_MARK = "\r";

/** Turns text into terms. The indexer and the browser must use the same one. */
export class Analyser {
  readonly english: boolean;
  private readonly rules: LanguageRules | undefined;
  private readonly stopWords: ReadonlySet<string>;
  private readonly known = new Map<string, readonly Piece[]>();

  private readonly recent = new Map<string, TokenColumns>();

  /** English needs no rules to be given. Without any, other languages are not stemmed. */
  constructor(
    readonly language: string,
    rules?: LanguageRules,
  ) {
    this.english = isEnglish(language);
    this.rules = this.english ? ENGLISH : rules;
    this.stopWords = new Set(this.rules?.stopwords.map(fold));
  }

  tokens(text: string): Token[] {
    const tokens: Token[] = [];
    eachToken(text, (start, end, kind) => {
      const pieces = this.remembered(text.slice(start, end), kind);
      if (pieces.length > 0) tokens.push({ start, end, kind, pieces });
    });
    return tokens;
  }

  /** The same in less room, and remembered: as a query is typed, the same passages are shown again and again. */
  columns(text: string): TokenColumns {
    let columns = this.recent.get(text);
    if (!columns) {
      if (this.recent.size >= MAX_RECENT_TEXTS) this.recent.clear();
      const tokens = this.tokens(text);
      columns = {
        starts: tokens.map(({ start }) => start),
        ends: tokens.map(({ end }) => end),
        pieces: tokens.map(({ pieces }) => pieces),
        unspaced: tokens.filter(({ kind }) => kind === "characters").length,
      };
      this.recent.set(text, columns);
    }
    return columns;
  }

  /** The term of a piece's `word` or `form`, or of a title's words. */
  termOf(word: string): string {
    if (word.includes(" ")) return word.replace(/\S+/g, (each) => this.termOf(each));
    if (word.endsWith(FORM_MARK)) return this.termOf(fold(word)) + FORM_MARK + word.slice(0, -1);
    const sigil = /^[^\p{L}\p{N}]*/u.exec(word)![0];
    const joined = word.slice(sigil.length).replace(SEPARATOR, "");
    if (sigil || /\d/.test(joined)) return sigil + joined;
    return this.rules?.stemmer(joined) || joined;
  }

  /** Translations are often partly English. This is the term under which such parts hold the word. */
  englishTermOf(word: string): string | undefined {
    return this.english || !/^[a-z]+$/.test(word) ? undefined : ENGLISH.stemmer(word) + ENGLISH_MARK;
  }

  isStopWord(word: string): boolean {
    return this.stopWords.has(word);
  }

  piecesOf(token: string, kind: TokenKind): readonly Piece[] {
    if (kind === "word") return this.split(token, 0, /^[A-Z]?[a-z]+$/.test(token) ? [] : [BARE, NAME, PART]);
    return kind === "symbol" ? [this.piece(token, 0, kind)] : this.pair(token);
  }

  private remembered(token: string, kind: TokenKind): readonly Piece[] {
    let pieces = this.known.get(token);
    if (!pieces) {
      if (this.known.size >= MAX_REMEMBERED_TOKENS) this.known.clear();
      pieces = this.piecesOf(token, kind);
      this.known.set(token, pieces);
    }
    return pieces;
  }

  private split(text: string, start: number, [pattern, ...finer]: RegExp[]): Piece[] {
    const inner = pattern ? [...text.matchAll(pattern)] : [];
    if (inner[0]?.[0] === text) return this.split(text, start, finer);
    const parts = inner.flatMap((match) => this.split(match[0], start + match.index, finer));
    if (text.length > MAX_WORD_LENGTH) return parts;
    const piece = this.piece(text, start, parts.length > 0 ? "compound" : "word");
    if (!piece.term) return parts;
    if (parts.length > 0) {
      piece.length = parts.filter(({ kind }) => kind === "word").length;
      // `-A` is not `-a`.
      const spelling = /^-[A-Z]$/.test(text) ? text : piece.word;
      if (spelling !== piece.term || /^-[a-z]$/.test(text)) piece.form = spelling + FORM_MARK;
    }
    return [piece, ...parts];
  }

  private pair(text: string): Piece[] {
    const whole = this.piece(text, 0, "word");
    const halves = charactersOf(text).filter(({ 0: half }) => half !== text && WORDLIKE.test(half));
    const pieces = [whole, ...halves.map((half) => this.piece(half[0], half.index, "character"))];
    return pieces.filter(({ term, word }) => term && word.length <= MAX_WORD_LENGTH);
  }

  private piece(text: string, start: number, kind: Piece["kind"]): Piece {
    const word = fold(text);
    return {
      start,
      end: start + text.length,
      word,
      term: this.termOf(word),
      kind,
      length: Number(kind === "word" || kind === "character"),
      form: undefined,
      isCapitalised: /\p{Lu}/u.test(text),
    };
  }
}

export function wordsOf(tokens: readonly Pick<Token, "pieces">[]): string[] {
  return tokens.flatMap(({ pieces }) => pieces.map(({ word }) => word));
}
