import type { Analyser, Piece, Token } from "../words/analyser.ts";
import { spellingVariants } from "../words/english.ts";
import { nearestSpelling, type Spelling } from "./spelling.ts";
import { titleWord } from "./title.ts";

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
  /** How many chunks hold the word, in any of its forms. */
  count(word: string): Promise<number>;
  spellings(prefix: string): Promise<Spelling[]>;
  /** Whether the language has the word, though the index may not. */
  isRealWord(word: string): Promise<boolean>;
}

/** It holds words rather than terms, since segments in different languages stem them differently. */
export interface Query {
  /** What was typed, with unknown words completed or corrected. */
  text: string;
  mended: boolean;
  /** What keyword search looks for. */
  clauses: Clause[];
  /** The words that carry the meaning: those of `text`, without guesses. */
  words: string[];
  hasIdentifier: boolean;
  tokenCount: number;
}

export interface Clause {
  word: string;
  /** Before idf. */
  weight: number;
  /** A filler, such as "the", makes no match alone. An identifier or a title can match exactly. */
  kind: "filler" | "plain" | "exact";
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
    const joined = first.word + second.word;
    return (await lexicon.count(joined)) > 0 ? joined : undefined;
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

  const clauses = new Map<string, Clause>();
  const add = (clause: Clause) => {
    const term = analyser.termOf(clause.word);
    const rival = clauses.get(term);
    if (!rival || clause.weight > rival.weight || clause.kind === "exact") clauses.set(term, clause);
  };
  const words = readings.flatMap(({ pieces }) => pieces.map(({ word }) => word));
  const hasSubstance = words.some((word) => !analyser.isStopWord(word));
  for (const { pieces, known, completions } of readings) {
    for (const [rank, piece] of pieces.entries()) {
      const isStopWord = analyser.isStopWord(piece.word);
      const weight = (isStopWord ? STOP_WORD_WEIGHT : 1) * (rank > 0 && known ? PART_WEIGHT : 1);
      const isExact = rank === 0 && known && isIdentifier(piece);
      add({
        word: piece.word,
        weight,
        kind: isExact ? "exact" : isStopWord && hasSubstance ? "filler" : "plain",
      });
    }
    for (const word of completions) add({ word, weight: COMPLETION_WEIGHT, kind: "plain" });
  }
  for (const word of joined) if (word) add({ word, weight: 1, kind: "plain" });
  const hasIdentifier = [...clauses.values()].some(({ kind }) => kind === "exact");
  const title = titleWord(readings);
  if (title) add({ word: title, weight: 1, kind: "exact" });

  // From the end, so that a mended word does not move the ones before it.
  const text = readings.reduceRight(
    (text, { word }, at) =>
      word === undefined ? text : text.slice(0, tokens[at]!.start) + word + text.slice(tokens[at]!.end),
    typed,
  );
  return {
    text,
    mended: text !== typed,
    clauses: [...clauses.values()],
    words,
    hasIdentifier,
    tokenCount: tokens.length,
  };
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
    Promise.all(token.pieces.map((piece) => lexicon.count(piece.word))),
    isLast ? lexicon.spellings(word) : [],
  ]);
  const likely = longer
    .filter((spelling) => count < RARE_WORD_CHUNKS || spelling.count > count)
    .sort((a, b) => b.count - a.count)
    .slice(0, 4 * MAX_COMPLETIONS);
  const others = new Map(likely.map(({ word }) => [analyser.termOf(word), word]));
  others.delete(term);
  const asTyped = {
    pieces: token.pieces,
    known: count > 0,
    completions: [...others.values()].slice(0, MAX_COMPLETIONS),
  };
  if (count > 0) return asTyped;

  // A code one digit away from another is a different code, and a name made of known words is no slip.
  const isCorrectable =
    !/\d/.test(word) &&
    (partCounts.length === 0 ||
      token.pieces.some((piece, at) => at > 0 && !piece.compound && partCounts[at - 1] === 0));
  const [isReal, sameInitial] = await Promise.all([
    lexicon.isRealWord(word),
    isCorrectable && !likely[0] ? lexicon.spellings(/^-*./u.exec(word)![0]) : [],
  ]);
  const variants = spellingVariants(word);
  const mended = isReal
    ? sameInitial.find((spelling) => variants.includes(spelling.word))
    : (likely[0] ?? nearestSpelling(word, sameInitial));
  // Spellings outlive a deleted document until its segment is merged.
  const pieces = mended && (await lexicon.count(mended.word)) > 0 && analyser.tokens(mended.word)[0]?.pieces;
  return mended && pieces ? { ...asTyped, word: mended.word, pieces, known: true } : asTyped;
}

function isIdentifier({ word, compound }: Piece): boolean {
  return compound || /\d.*\d|\d\p{L}|\p{L}\d/u.test(word);
}
