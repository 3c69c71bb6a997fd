import type { Analyser, Piece, Token } from "../words/analyser.ts";
import { nearestSpelling, type Spelling } from "./spelling.ts";
import { titleTerm } from "./title.ts";

const STOP_WORD_WEIGHT = 0.3;
/** For the parts of an identifier that the site has whole. */
const PART_WEIGHT = 0.3;

/** For the ways in which the last word may go on, other than the one that replaces it. */
const COMPLETION_WEIGHT = 0.25;
const MAX_COMPLETIONS = 3;
/** A last word in fewer chunks than this is as likely to be unfinished as meant. */
const RARE_WORD_CHUNKS = 5;
const MAX_TOKENS = 64;

/** What reading a query needs to know of an index. */
export interface Lexicon {
  /** How many chunks hold the term. */
  count(term: string): Promise<number>;
  spellings(prefix: string): Promise<Spelling[]>;
  /** Whether the language has the term, though the site may not. */
  isRealWord(term: string): Promise<boolean>;
}

export interface Query {
  /** What was typed, with unknown words completed or corrected. */
  text: string;
  mended: boolean;
  /** Each term's weight before idf. */
  terms: Map<string, number>;
  /** The terms that carry the meaning: those of `text`, without guesses. */
  words: string[];
  /** A page that has only these is no match: the stop words, unless the query is nothing else. */
  fillers: string[];
  /** The terms of codes, flags and names, which a page can match exactly. */
  identifiers: string[];
  /** The term that a page with the query as its title has. */
  title?: string;
  tokenCount: number;
}

/** Reads typed text against what the index holds. No text is an error. */
export async function readQuery(typed: string, analyser: Analyser, lexicon: Lexicon): Promise<Query> {
  const tokens = analyser.tokens(typed).slice(0, MAX_TOKENS);
  // Neighbouring words are also tried as one: `work tree` as `worktree`.
  const pairs = tokens.slice(1).map(async (token, at) => {
    const [first, second] = [tokens[at]!.pieces[0]!, token.pieces[0]!];
    // Each pair may cost a download, and in a sentence none is meant as one word.
    if (tokens.length > 4 || first.compound || second.compound) return undefined;
    if (analyser.isStopWord(first.word) && analyser.isStopWord(second.word)) return undefined;
    const term = analyser.termOf(first.word + second.word);
    return (await lexicon.count(term)) > 0 ? term : undefined;
  });
  const [joined, readings] = await Promise.all([
    Promise.all(pairs),
    Promise.all(
      tokens.map(async (token, at) => {
        const reading = await readToken(token, token.end === typed.length, analyser, lexicon);
        const isHalf = reading.word !== undefined && ((await pairs[at - 1]) ?? (await pairs[at]));
        return isHalf ? { ...reading, word: undefined, pieces: token.pieces } : reading;
      }),
    ),
  ]);

  const terms = new Map<string, number>();
  const add = (term: string, weight: number) => terms.set(term, Math.max(weight, terms.get(term) ?? 0));
  const query: Query = {
    text: typed,
    mended: false,
    terms,
    words: [],
    fillers: [],
    identifiers: [],
    tokenCount: tokens.length,
  };
  for (const term of joined) if (term) add(term, 1);
  // From the end, so that a mended word does not move the ones before it.
  for (const [at, { word, pieces, known, completions }] of [...readings.entries()].reverse()) {
    const { start, end } = tokens[at]!;
    if (word !== undefined) {
      query.text = query.text.slice(0, start) + word + query.text.slice(end);
      query.mended = true;
    }
    for (const [rank, piece] of pieces.entries()) {
      add(
        piece.term,
        (analyser.isStopWord(piece.word) ? STOP_WORD_WEIGHT : 1) * (rank > 0 && known ? PART_WEIGHT : 1),
      );
      query.words.push(piece.term);
      if (analyser.isStopWord(piece.word)) query.fillers.push(piece.term);
    }
    for (const term of completions) add(term, COMPLETION_WEIGHT);
    if (known && isIdentifier(pieces[0]!)) query.identifiers.push(pieces[0]!.term);
  }
  if (query.fillers.length === query.words.length) query.fillers = [];
  const title = titleTerm(readings);
  if (title) add(title, 1);
  return { ...query, title };
}

interface Reading {
  /** What stands in for the typed word, if anything. */
  word?: string;
  pieces: readonly Piece[];
  /** Whether the site has the first piece. */
  known: boolean;
  completions: string[];
}

async function readToken(
  token: Token,
  isLast: boolean,
  analyser: Analyser,
  lexicon: Lexicon,
): Promise<Reading> {
  const { word, term } = token.pieces[0]!;
  const [[count = 0, ...partCounts], longer] = await Promise.all([
    Promise.all(token.pieces.map((piece) => lexicon.count(piece.term))),
    isLast ? lexicon.spellings(word) : [],
  ]);
  const likely = longer
    .filter((spelling) => count < RARE_WORD_CHUNKS || spelling.count > count)
    .sort((a, b) => b.count - a.count)
    .slice(0, 4 * MAX_COMPLETIONS);
  const others = new Set(likely.map((spelling) => analyser.termOf(spelling.word)));
  others.delete(term);
  const asTyped = {
    pieces: token.pieces,
    known: count > 0,
    completions: [...others].slice(0, MAX_COMPLETIONS),
  };
  if (count > 0) return asTyped;

  // A code one digit away from another is a different code, and a name made of known words is no slip.
  const isCorrectable =
    !/\d/.test(word) &&
    (partCounts.length === 0 ||
      token.pieces.some((piece, at) => at > 0 && !piece.compound && partCounts[at - 1] === 0));
  const [isReal, sameInitial] = await Promise.all([
    lexicon.isRealWord(term),
    isCorrectable && !likely[0] ? lexicon.spellings(/^-*./u.exec(word)![0]) : [],
  ]);
  const mended = isReal ? undefined : (likely[0] ?? nearestSpelling(word, sameInitial));
  const pieces = mended && analyser.tokens(mended.word)[0]?.pieces;
  return mended && pieces ? { ...asTyped, word: mended.word, pieces, known: true } : asTyped;
}

function isIdentifier({ word, compound }: Piece): boolean {
  return compound || /\d.*\d|\d\p{L}|\p{L}\d/u.test(word);
}
