import type { Chunk } from "../documents/chunks.ts";
import type { FieldLengths, SegmentInfo } from "../store/manifest.ts";
import type { Analyser, Piece } from "../words/analyser.ts";
import { bm25Weights, type Field } from "./bm25.ts";
import { addPlace } from "./places.ts";
import { unionOf, WEIGHT_UNIT } from "./postings.ts";
import { STANDING, spellingHash, type Term } from "./term.ts";
import { titleWord, withoutNumbering } from "./title.ts";
import { Vocabulary } from "./vocabulary.ts";

/** Lunr makes an object for each posting. In a batch this small they die young, which saves time and memory. */
const BATCH_CHUNKS = 32;
/** Most chunks have no aside, so the true average would make every one seem long. */
const USUAL_ASIDE_LENGTH = 10;
/** Put between a title, headings and text, so that no phrase spans two. */
const FIELD_GAP = 8;

export interface Weighing {
  terms: Map<string, Term>;
  /** Each word as it is spelled, with the number of chunks that hold it. */
  spellings: Map<string, number>;
  lengths: FieldLengths;
  hasEnglish: boolean;
}

interface GrowingTerm extends Term {
  spellings: number[];
  chunks: number[];
  weights: number[];
  places: number[];
  /** Where it last stood in the chunk being read. */
  lastPlace: number;
}

/** Makes each term's postings. Idf is left for the query to apply over all segments. */
export function weigh(
  chunks: readonly Chunk[],
  analyser: Analyser,
  others: readonly SegmentInfo[] = [],
): Weighing {
  const vocabulary = new Vocabulary(analyser);
  const documents = chunks.map((chunk) => vocabulary.read(chunk));
  const byField = (value: (field: keyof FieldLengths) => number) => ({
    title: value("title"),
    heading: value("heading"),
    text: value("text"),
  });
  const lengths = byField((field) => documents.reduce((sum, document) => sum + document[field].length, 0));
  // Over the other segments too, or a write of one document would lose length normalisation.
  const chunkCount = others.reduce((sum, other) => sum + other.chunkCount, chunks.length);
  const averageLengths = {
    ...byField(
      (field) => others.reduce((sum, other) => sum + other.lengths[field], lengths[field]) / chunkCount || 1,
    ),
    aside: USUAL_ASIDE_LENGTH,
  };

  const terms = new Map<string, GrowingTerm>();
  const entryOf = (term: string) => {
    let entry = terms.get(term);
    if (!entry) {
      entry = { standing: STANDING.common, spellings: [], chunks: [], weights: [], places: [], lastPlace: 0 };
      terms.set(term, entry);
    }
    return entry;
  };
  const post = (term: string, chunk: number, weight: number) => {
    const entry = entryOf(term);
    if (entry.chunks.at(-1) === chunk) return;
    entry.chunks.push(chunk);
    entry.weights.push(Math.max(1, Math.round(weight * WEIGHT_UNIT)));
    entry.places.push(0);
    entry.lastPlace = 0;
  };
  const formTerms = new Map<string, string>();

  const add = (number: number, weights: Map<string, number>) => {
    const { title, heading, text } = documents[number]!;
    const chunk = chunks[number]!;
    let place = 0;
    const forms: Piece[] = [];
    for (const pieces of [title, heading, text]) {
      for (const piece of pieces) {
        if (piece.form) forms.push(piece);
        if (piece.length === 0) continue;
        const entry = entryOf(piece.term);
        addPlace(entry.places, place - entry.lastPlace, piece.length);
        entry.lastPlace = place;
        if (piece.kind === "word") place++;
      }
      place += FIELD_GAP;
    }
    const emphasis = chunk.weighted && emphasisIn(chunk, text, analyser);
    for (const [term, weight] of weights) post(term, number, weight * (emphasis?.get(term) ?? 1));
    for (const { form, term } of forms) {
      if (!formTerms.has(form!)) formTerms.set(form!, analyser.termOf(form!));
      post(formTerms.get(form!)!, number, weights.get(term)!);
    }
    const isFirst = chunk.page.id !== chunks[number - 1]?.page.id;
    const whole = isFirst && titleWord(analyser.tokens(withoutNumbering(chunk.page.title)));
    if (whole) post(analyser.termOf(whole), number, 1);
  };

  const termsIn = (pieces: Piece[]) => pieces.map(({ term }) => term);
  for (let first = 0; first < documents.length; first += BATCH_CHUNKS) {
    const batch = documents.slice(first, first + BATCH_CHUNKS).map(
      ({ title, heading, text, aside }): Record<Field, string[]> => ({
        title: termsIn(title),
        heading: termsIn(heading),
        text: termsIn(text),
        aside: termsIn(aside),
      }),
    );
    for (const [offset, weights] of bm25Weights(batch, averageLengths).entries())
      add(first + offset, weights);
  }

  const spellings = new Map<string, number>();
  for (const [term, words] of vocabulary.byTerm()) {
    const entry = entryOf(term);
    entry.standing = vocabulary.standingOf(words);
    entry.spellings = [...new Set(words.map(({ word }) => spellingHash(word)))];
    for (const { word, chunks } of words) spellings.set(word, chunks);
  }
  const all: Map<string, Term> = terms;
  const english = vocabulary.englishTerms();
  for (const [term, own] of english) {
    const union = unionOf(Array.from(own, entryOf));
    all.set(term, {
      chunks: union.chunks,
      weights: union.weights,
      standing: STANDING.common,
      spellings: [],
      places: [],
    });
  }
  return { terms: all, spellings, lengths, hasEnglish: english.size > 0 };
}

/** For the terms in a chunk's weighted stretches, the average weight of their occurrences. */
function emphasisIn({ text, weighted = [] }: Chunk, pieces: readonly Piece[], analyser: Analyser) {
  const emphasis = new Map<string, number>();
  for (const stretch of weighted) {
    // A stretch can reach over several chunks.
    const sentences = stretch.text.split(/(?<=[.!?。])\s+|\n/).filter((sentence) => text.includes(sentence));
    for (const { term } of analyser.tokens(sentences.join("\n")).flatMap((token) => token.pieces)) {
      const occurrences = pieces.filter((piece) => piece.term === term).length || 1;
      emphasis.set(term, Math.max(0, (emphasis.get(term) ?? 1) + (stretch.weight - 1) / occurrences));
    }
  }
  return emphasis;
}
