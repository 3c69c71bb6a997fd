/** Keyword search: postings and their BM25 weights at build time, and here, from typed text to clauses. */
import { type Analyser, type Piece, type Token, wordsOf } from "../analysis/analyser.ts";
import { type Clause, clausesOf, FEW_WORDS, isIdentifier } from "./clauses.ts";
import { asTyped, correct, type QueryTerm } from "./correction.ts";
import type { Lexicon, Phrase } from "./lexicon.ts";
import { synonymsIn } from "./synonyms.ts";
import { type Operator, operatorsIn } from "./syntax.ts";
import { CASING } from "./term.ts";

const MAX_TOKENS = 64;
const MAX_OPERATORS = 16;
/** `-name` is a flag if the site has it so at least this often, as a share of the plain word's chunks. */
const FLAG_SHARE = 0.02;
/** Among this many other words, a quotation that no page has is taken for part of a pasted message. */
const MESSAGE_WORDS = 3;

/** It holds words rather than terms, since segments in different languages stem them differently. */
export interface Query {
  /** What was typed, with unknown words completed or corrected, if any were. */
  rewritten?: string;
  isCorrected: boolean;
  /** What the models read: the corrected query without its syntax, and with any synonyms. */
  text: string;
  /** What keyword search looks for. */
  clauses: Clause[];
  /** Words that follow one another, without the stop words between them. */
  sequence: string[];
  /** The words that carry the meaning, without guesses. */
  words: string[];
  /** In a short query, the words that name one thing, as a brand or a code does. */
  names: string[];
  /** What every page must have, and what none may. */
  phrases: Phrase[];
  exclusions: Phrase[];
  hasIdentifier: boolean;
  /** It is little but a code, such as `ERR_4099`, that no page has. */
  hasUnknownCode: boolean;
  /** It is mostly in a script without spaces, and its tokens are pairs of characters. */
  isUnspaced: boolean;
  tokenCount: number;
}

/** Reads typed text against what the index holds. No text is an error. */
export async function readQuery(
  typed: string,
  analyser: Analyser,
  lexicon: Lexicon,
  verbatim = false,
): Promise<Query> {
  const all = analyser.tokens(typed).slice(0, MAX_TOKENS);
  const [{ operators, dropped }, groups] = await Promise.all([
    readOperators(typed, all, analyser, lexicon, verbatim),
    lexicon.synonyms(),
  ]);
  const exclusions = operators.filter(({ kind }) => kind === "exclusion");
  const tokens = all.filter((token) => !isWithin(exclusions, token));
  const synonyms = synonymsIn(tokens, groups, analyser);
  const isFixed = (at: number) =>
    verbatim ||
    isWithin(operators, tokens[at]!) ||
    synonyms.some(({ first, end }) => first <= at && at < end);

  const [joined, plain, rewritten] = await Promise.all([
    joinedPairs(tokens, analyser, lexicon),
    Promise.all(tokens.map((token) => asTyped(token, lexicon))),
    Promise.all(
      tokens.map(
        (token, at) => !isFixed(at) && correct(token, token.end === typed.length, analyser, lexicon),
      ),
    ),
  ]);
  // Where much of a sentence is unknown, it is in another language or on another subject, and not mistyped.
  const unknownCount = rewritten.filter((term) => term && !term.known).length;
  const trustsCorrections = lexicon.hasRealWords || tokens.length <= FEW_WORDS || unknownCount < 1;
  const terms = rewritten.map((term, at): QueryTerm => {
    const isHalf = joined[at - 1] ?? joined[at];
    if (!term) return plain[at]!;
    const isRefused = term.rewritten && (isHalf || !trustsCorrections);
    return isRefused ? { ...plain[at]!, completions: term.completions } : term;
  });

  const fixes = terms.flatMap(({ rewritten }, at) =>
    rewritten ? { ...tokens[at]!, text: rewritten.word } : [],
  );
  const others = synonyms.flatMap(({ others }) => others);
  const alternatives = others.map((other) => analyser.tokens(other));
  const text = replaced(typed, [...fixes, ...exclusions.map((operator) => ({ ...operator, text: "" }))]);
  const hasIdentifier = terms.some(({ pieces, known }) => known && isIdentifier(pieces[0]!));
  const phrasesOf = (kind: Operator["kind"]) =>
    operators.filter((operator) => operator.kind === kind).map(({ text }) => phraseOf(analyser.tokens(text)));
  return {
    ...(fixes.length + dropped.length > 0 && { rewritten: replaced(typed, [...fixes, ...dropped]) }),
    isCorrected: dropped.length > 0 || terms.some(({ rewritten }) => rewritten?.isCorrection),
    text: [text.replace(/["“”„]/g, "").trim(), ...others.map((other) => `(${other})`)].join(" "),
    clauses: clausesOf(terms, joined, alternatives, analyser),
    sequence: terms
      .flatMap(({ pieces, known }) =>
        known ? pieces.slice(0, 1) : pieces.filter(({ kind }) => kind === "word"),
      )
      .filter(({ word, length }) => length > 0 && !analyser.isStopWord(word))
      .map(({ word }) => word),
    words: wordsOf([...terms, ...alternatives.flat()]),
    names: tokens.length > FEW_WORDS ? [] : await namesIn(terms, analyser, lexicon),
    phrases: phrasesOf("phrase"),
    exclusions: phrasesOf("exclusion"),
    hasIdentifier,
    hasUnknownCode:
      tokens.length <= 2 &&
      !hasIdentifier &&
      terms.some(
        ({ pieces, known, completions }) => !known && !completions[0] && /\d{3}/.test(pieces[0]!.word),
      ),
    isUnspaced: tokens.filter(({ kind }) => kind === "characters").length > tokens.length / 2,
    tokenCount: tokens.length,
  };
}

/** The operators that are meant as such, and the quotations that are `dropped` to plain words. */
async function readOperators(
  typed: string,
  tokens: readonly Token[],
  analyser: Analyser,
  lexicon: Lexicon,
  verbatim: boolean,
) {
  const found = operatorsIn(typed)
    .filter(({ text }) => analyser.tokens(text).length > 0)
    .slice(0, MAX_OPERATORS);
  const free = tokens.filter((token) => !isWithin(found, token)).length;
  const hasSubject = free > 0 || found.some(({ kind }) => kind === "phrase");
  const isMeant = await Promise.all(
    found.map(async ({ kind, text, isQuoted }) => {
      const phrase = phraseOf(analyser.tokens(text));
      if (kind === "phrase") return verbatim || free < MESSAGE_WORDS || lexicon.has(phrase);
      if (isQuoted || !hasSubject) return hasSubject;
      const word = phrase[0]![0]!;
      const [asFlag, asWord] = await Promise.all([lexicon.count(`-${word}`), lexicon.count(word)]);
      return asFlag <= FLAG_SHARE * asWord;
    }),
  );
  return {
    operators: found.filter((_, at) => isMeant[at]),
    dropped: found.filter(({ kind }, at) => kind === "phrase" && !isMeant[at]),
  };
}

/** By its whole tokens, or else by their parts: `"user_profile"` is in `load_user_profile`. */
function phraseOf(tokens: readonly Token[]): Phrase {
  const spelled = (pieces: readonly Piece[]) => pieces.map(({ word }) => word);
  const positioned = tokens.length > 1 ? tokens.filter(({ kind }) => kind !== "symbol") : tokens;
  const wholes = spelled((positioned[0] ? positioned : tokens.slice(0, 1)).map(({ pieces }) => pieces[0]!));
  const parts = spelled(positioned.flatMap(({ pieces }) => pieces.filter(({ kind }) => kind === "word")));
  // The parts of `C++` and `--force` are not the same thing.
  return parts.length > wholes.length ? [wholes, parts] : [wholes];
}

/** Neighbouring words are also tried as one: `work tree` as `worktree`. */
function joinedPairs(tokens: readonly Token[], analyser: Analyser, lexicon: Lexicon) {
  const pairs = tokens.slice(1).map(async (token, at) => {
    const both = [tokens[at]!, token];
    const words = both.map(({ pieces }) => pieces[0]!.word);
    // Each pair may cost a download, and in a sentence none is meant as one word.
    if (tokens.length > FEW_WORDS || both.some(({ kind, pieces }) => kind !== "word" || pieces.length > 1))
      return undefined;
    if (words.every((word) => analyser.isStopWord(word))) return undefined;
    return (await lexicon.count(words.join(""))) > 0 ? words.join("") : undefined;
  });
  return Promise.all(pairs);
}

async function namesIn(terms: readonly QueryTerm[], analyser: Analyser, lexicon: Lexicon): Promise<string[]> {
  const names = terms.map(async ({ pieces: [piece], known }) => {
    if (!known || analyser.isStopWord(piece!.word)) return [];
    if (isIdentifier(piece!)) return piece!.word;
    const least = piece!.isCapitalised ? CASING.neverLower : CASING.name;
    return (await lexicon.casing(piece!.word)) >= least ? piece!.word : [];
  });
  return (await Promise.all(names)).flat();
}

interface Stretch {
  start: number;
  end: number;
}

function isWithin(stretches: readonly Stretch[], token: Stretch): boolean {
  return stretches.some(({ start, end }) => token.start < end && start < token.end);
}

/** Of two changes that overlap, the outer one is made. */
function replaced(text: string, changes: readonly (Stretch & { text: string })[]): string {
  let [result, done] = ["", 0];
  for (const change of changes.toSorted((a, b) => a.start - b.start)) {
    if (change.start < done) continue;
    result += text.slice(done, change.start) + change.text;
    done = change.end;
  }
  return result + text.slice(done);
}
