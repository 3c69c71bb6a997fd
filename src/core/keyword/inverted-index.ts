import type { Analyser } from "../analysis/analyser.ts";
import type { Chunk } from "../documents/chunks.ts";
import { bm25For, FIELDS } from "./bm25.ts";
import { unionOf } from "./postings.ts";
import { PostingsBuilder } from "./postings-builder.ts";
import { CASING, type FieldLengths, spellingHash, type Term } from "./term.ts";
import { casingOf, type ReadChunk, type Usage, Vocabulary, withSameTerm } from "./vocabulary.ts";

/** Most chunks have no anchor text, so the true average would make every one seem long. */
const USUAL_ANCHOR_TEXT_LENGTH = 10;

export interface InvertedIndex {
  /** A term is put together when it is asked for. */
  terms: {
    keys(): string[];
    get(key: string): Term | undefined;
    /** No fewer than its postings, or than the numbers for its positions. */
    sizeOf(key: string): number;
  };
  /** Each word as it is spelled, with the number of chunks that hold it. */
  spellings: ReadonlyMap<string, Pick<Usage, "word" | "chunks">>;
  lengths: FieldLengths;
  hasEnglish: boolean;
}

/** Makes each term's postings. Idf is left for the query to apply over all segments. */
export function invert(
  chunks: readonly Chunk[],
  analyser: Analyser,
  others: readonly { chunkCount: number; lengths: FieldLengths }[] = [],
): InvertedIndex {
  const vocabulary = new Vocabulary(analyser);
  const read = chunks.map((chunk) => vocabulary.read(chunk));
  const lengthOf = (at: number) => read.reduce((sum, { ends }) => sum + ends[at]! - (ends[at - 1] ?? 0), 0);
  const lengths = { title: lengthOf(0), heading: lengthOf(1), text: lengthOf(2) };
  // Over the other segments too, or a write of one document would lose length normalisation.
  const chunkCount = others.reduce((sum, other) => sum + other.chunkCount, chunks.length);
  const averageOf = (field: keyof FieldLengths) =>
    others.reduce((sum, other) => sum + other.lengths[field], lengths[field]) / chunkCount || 1;
  const builder = new PostingsBuilder(read, vocabulary.occurrences, vocabulary.terms.size, {
    bm25: FIELDS.map((field) =>
      bm25For(field, field === "anchorText" ? USUAL_ANCHOR_TEXT_LENGTH : averageOf(field)),
    ),
    linkPrior: (at) => chunks[at]!.linkPrior ?? 1,
    emphasis: (at) => chunks[at]!.weighted && emphasisIn(chunks[at]!, read[at]!, vocabulary, analyser),
  });
  const english = vocabulary.englishTerms();
  return {
    terms: termsOf(builder, vocabulary.terms, vocabulary.words, english, analyser.language),
    spellings: vocabulary.usages,
    lengths,
    hasEnglish: english.size > 0,
  };
}

/** A function of its own, so that the result does not keep alive all that `invert` has read. */
function termsOf(
  builder: PostingsBuilder,
  numbers: ReadonlyMap<string, number>,
  usages: readonly (Usage | undefined)[],
  english: ReadonlyMap<string, Set<number>>,
  language: string,
): InvertedIndex["terms"] {
  return {
    keys: () => [...numbers.keys(), ...english.keys()],
    sizeOf: (key) =>
      Array.from(english.get(key) ?? [numbers.get(key)!]).reduce(
        (sum, term) => sum + builder.positionCount(term),
        0,
      ),
    get(key) {
      const number = numbers.get(key);
      if (number !== undefined) {
        const words = withSameTerm(usages[number]);
        const spellings = [...new Set(words.map(({ word }) => spellingHash(word)))];
        return { casing: casingOf(words, language), spellings, ...builder.of(number) };
      }
      if (!english.has(key)) return undefined;
      const union = unionOf(Array.from(english.get(key)!, (own) => builder.of(own)));
      return { casing: CASING.common, spellings: [], ...union, positions: [] };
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
    for (const piece of analyser
      .tokens(text.slice(stretch.start, stretch.end))
      .flatMap((token) => token.pieces)) {
      const term = terms.get(piece.term)!;
      const count = inText.filter((number) => occurrences[number]!.term === term).length || 1;
      emphasis.set(term, Math.max(0, (emphasis.get(term) ?? 1) + (stretch.weight - 1) / count));
    }
  }
  return emphasis;
}
