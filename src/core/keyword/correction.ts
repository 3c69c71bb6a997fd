import type { Analyser, Piece, Token } from "../analysis/analyser.ts";
import type { Lexicon } from "./lexicon.ts";
import { MIN_LOOSE_LENGTH, nearestSpelling, type Spelling } from "./spelling.ts";

const MAX_COMPLETIONS = 3;
/** A last word in fewer chunks than this is as likely to be unfinished as meant. */
const RARE_WORD_CHUNKS = 5;

/** What a token is taken to mean. */
export interface QueryTerm {
  pieces: readonly Piece[];
  /** Whether the index has the first piece. */
  known: boolean;
  /** Other ways in which it may go on. */
  completions: string[];
  /** What stands in for the typed word, if anything. */
  rewritten?: { word: string; isCorrection: boolean };
}

export async function asTyped({ pieces }: Token, lexicon: Lexicon): Promise<QueryTerm> {
  return { pieces, known: (await lexicon.count(pieces[0]!.word)) > 0, completions: [] };
}

/** Completes a token that `isUnfinished`, and corrects one that the index does not know. */
export async function correct(
  token: Token,
  isUnfinished: boolean,
  analyser: Analyser,
  lexicon: Lexicon,
): Promise<QueryTerm> {
  if (token.kind !== "word") return asTyped(token, lexicon);
  const [{ word, term }, ...parts] = token.pieces as [Piece, ...Piece[]];
  const [[count = 0, ...partCounts], isSpelled, longer] = await Promise.all([
    Promise.all(token.pieces.map((piece) => lexicon.count(piece.word))),
    lexicon.isSpelled(word),
    isUnfinished ? lexicon.spellings(word) : [],
  ]);
  // `C` already finds `C++` by its part, and must not prefer it.
  const goesOn = (spelling: Spelling) =>
    count === 0 || /^[\p{L}\p{N}]|^$/u.test(spelling.word.slice(word.length));
  const likely = commonest(
    longer.filter((spelling) => goesOn(spelling) && (count < RARE_WORD_CHUNKS || spelling.count > count)),
  );
  // `user_prof` may be the end of a longer name, with its last part unfinished.
  const endsInPart = isUnfinished && count === 0 && !likely[0] && partCounts.at(-1) === 0;
  const endings =
    endsInPart && !/\d/.test(word) ? commonest(await lexicon.spellings(parts.at(-1)!.word)) : [];
  const others = new Map([...likely, ...endings].map(({ word }) => [analyser.termOf(word), word]));
  others.delete(term);
  const typed = {
    pieces: token.pieces,
    known: count > 0,
    completions: [...others.values()].slice(0, MAX_COMPLETIONS),
  };
  // Without a list of real words, a known stem is the best sign of one.
  if (count > 0 && (isSpelled || longer[0] || parts[0] || !lexicon.hasRealWords)) return typed;

  // A code one digit away from another is a different code, and a name made of known words is no typo.
  const isCorrectable =
    !/\d/.test(word) &&
    !likely[0] &&
    !endings[0] &&
    (!parts[0] || parts.some(({ kind }, at) => kind === "word" && partCounts[at] === 0));
  const [isReal, sameInitial] = await Promise.all([
    lexicon.isRealWord(word),
    isCorrectable && count === 0 ? lexicon.spellings(initialOf(word)) : [],
  ]);
  if (isReal) return typed;
  let found = likely[0]?.word;
  if (isCorrectable && count > 0) {
    // "extention" has the stem of "extent".
    found = nearestSpelling(word, await lexicon.spellings(word.slice(0, 3)), 1)?.word;
    if (found && analyser.termOf(found) === term) return typed;
  } else if (isCorrectable) {
    found =
      nearestSpelling(word, sameInitial, 1)?.word ??
      (await withOtherInitial(word, lexicon)) ??
      nearestSpelling(word, sameInitial)?.word ??
      (isUnfinished ? nearestBeginning(word, sameInitial) : undefined);
  }
  // Spellings outlive a deleted document until its segment is merged.
  const pieces = found && (await lexicon.count(found)) > 0 && analyser.tokens(found)[0]?.pieces;
  if (!found || !pieces) return typed;
  return { ...typed, pieces, known: true, rewritten: { word: found, isCorrection: !likely[0] } };
}

function commonest(spellings: Spelling[]): Spelling[] {
  return spellings.sort((a, b) => b.count - a.count).slice(0, 4 * MAX_COMPLETIONS);
}

function initialOf(word: string): string {
  return /^[^\p{L}\p{N}]*./u.exec(word)![0];
}

/** The first letter was swapped with the second, added, left out or mistyped. */
async function withOtherInitial(word: string, lexicon: Lexicon): Promise<string | undefined> {
  if (word.length < MIN_LOOSE_LENGTH || !/^\p{L}+$/u.test(word)) return undefined;
  const [first, second, rest] = [word[0]!, word[1]!, word.slice(2)];
  const [swapped, added, leftOut, mistyped] = await Promise.all(
    [first + rest, rest, word, second + rest].map((ending) => lexicon.endingIn(ending)),
  );
  const startsAsSecond = (found: string) => found.startsWith(second);
  return swapped!.find(startsAsSecond) ?? leftOut![0] ?? added!.find(startsAsSecond) ?? mistyped![0];
}

/** The commonest word that begins one edit away from what was typed. */
function nearestBeginning(typed: string, spellings: readonly Spelling[]): string | undefined {
  if (typed.length <= MIN_LOOSE_LENGTH) return undefined;
  const beginnings = spellings.flatMap(({ word, count }) =>
    [-1, 0, 1].map((more) => ({ word: word.slice(0, typed.length + more), count, whole: word })),
  );
  return nearestSpelling(typed, beginnings, 1)?.whole;
}
