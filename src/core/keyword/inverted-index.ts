import type { Analyser } from "../analysis/analyser.ts";
import type { Chunk } from "../documents/chunks.ts";
import { bm25For, FIELDS } from "./bm25.ts";
import { unionOf } from "./postings.ts";
import { Inversion } from "./postings-builder.ts";
import { type FieldLengths, STANDING, spellingHash, type Term } from "./term.ts";
import { type ReadChunk, standingOf, type Usage, Vocabulary, withKin } from "./vocabulary.ts";

/** Most chunks have no aside, so the true average would make every one seem long. */
const USUAL_ASIDE_LENGTH = 10;

export interface Weighing {
  /** A term is put together when it is asked for. */
  terms: {
    keys(): string[];
    get(key: string): Term | undefined;
    /** No fewer than its postings, or than the numbers for its places. */
    sizeOf(key: string): number;
  };
  /** Each word as it is spelled, with the number of chunks that hold it. */
  spellings: ReadonlyMap<string, Pick<Usage, "word" | "chunks">>;
  lengths: FieldLengths;
  hasEnglish: boolean;
}

/** Makes each term's postings. Idf is left for the query to apply over all segments. */
export function weigh(
  chunks: readonly Chunk[],
  analyser: Analyser,
  others: readonly { chunkCount: number; lengths: FieldLengths }[] = [],
): Weighing {
  const vocabulary = new Vocabulary(analyser);
  const read = chunks.map((chunk) => vocabulary.read(chunk));
  const lengthOf = (at: number) => read.reduce((sum, { ends }) => sum + ends[at]! - (ends[at - 1] ?? 0), 0);
  const lengths = { title: lengthOf(0), heading: lengthOf(1), text: lengthOf(2) };
  // Over the other segments too, or a write of one document would lose length normalisation.
  const chunkCount = others.reduce((sum, other) => sum + other.chunkCount, chunks.length);
  const averageOf = (field: keyof FieldLengths) =>
    others.reduce((sum, other) => sum + other.lengths[field], lengths[field]) / chunkCount || 1;
  const inversion = new Inversion(read, vocabulary.occurrences, vocabulary.terms.size, {
    bm25: FIELDS.map((field) => bm25For(field, field === "aside" ? USUAL_ASIDE_LENGTH : averageOf(field))),
    renown: (at) => chunks[at]!.renown ?? 1,
    emphasis: (at) => chunks[at]!.weighted && emphasisIn(chunks[at]!, read[at]!, vocabulary, analyser),
  });
  const english = vocabulary.englishTerms();
  return {
    terms: termsOf(inversion, vocabulary.terms, vocabulary.words, english, analyser.language),
    spellings: vocabulary.usages,
    lengths,
    hasEnglish: english.size > 0,
  };
}

/** A function of its own, so that the result does not keep alive all that `weigh` has read. */
function termsOf(
  inversion: Inversion,
  numbers: ReadonlyMap<string, number>,
  usages: readonly (Usage | undefined)[],
  english: ReadonlyMap<string, Set<number>>,
  language: string,
): Weighing["terms"] {
  return {
    keys: () => [...numbers.keys(), ...english.keys()],
    sizeOf: (key) =>
      Array.from(english.get(key) ?? [numbers.get(key)!]).reduce(
        (sum, term) => sum + inversion.placeCount(term),
        0,
      ),
    get(key) {
      const number = numbers.get(key);
      if (number !== undefined) {
        const words = withKin(usages[number]);
        const spellings = [...new Set(words.map(({ word }) => spellingHash(word)))];
        return { standing: standingOf(words, language), spellings, ...inversion.of(number) };
      }
      if (!english.has(key)) return undefined;
      const union = unionOf(Array.from(english.get(key)!, (own) => inversion.of(own)));
      return { standing: STANDING.common, spellings: [], ...union, places: [] };
    },
  };
}

/** For the terms in a chunk's weighted stretches, the average weight of their occurrences. */
function emphasisIn(
  { text, weighted = [] }: Chunk,
  { numbers, ends }: ReadChunk,
  { terms, occurrences }: Vocabulary,
  analyser: Analyser,
) {
  const emphasis = new Map<number, number>();
  const inText = numbers.subarray(ends[1], ends[2]);
  for (const stretch of weighted) {
    // A stretch can reach over several chunks.
    const sentences = stretch.text.split(/(?<=[.!?。])\s+|\n/).filter((sentence) => text.includes(sentence));
    for (const piece of analyser.tokens(sentences.join("\n")).flatMap((token) => token.pieces)) {
      const term = terms.get(piece.term)!;
      const count = inText.filter((number) => occurrences[number]!.term === term).length || 1;
      emphasis.set(term, Math.max(0, (emphasis.get(term) ?? 1) + (stretch.weight - 1) / count));
    }
  }
  return emphasis;
}
