import lunr from "lunr";
import type { Chunk } from "../documents/chunks.ts";
import type { FieldLengths, SegmentInfo } from "../store/manifest.ts";
import type { Analyser } from "../words/analyser.ts";
import { type Postings, WEIGHT_UNIT } from "./postings.ts";
import { titleWord, withoutNumbering } from "./title.ts";

type Field = keyof FieldLengths;
type FieldTerms = Record<Field, string[]>;

const FIELD_WEIGHTS: FieldLengths = { title: 0.6, heading: 0.4, text: 1 };
const FIELDS = Object.keys(FIELD_WEIGHTS) as Field[];
/** Lunr makes an object for each posting. In a batch this small they die young, which saves time and memory. */
const BATCH_CHUNKS = 32;
/** Lunr rounds to three decimals, which would erase the weights of terms with a tiny idf. */
const PRECISION_BOOST = 10_000;

export interface Weighing {
  postings: Map<string, Postings>;
  /** Each word as it is spelled, with the number of chunks that hold it. */
  spellings: Map<string, number>;
  lengths: FieldLengths;
}

/** Has Lunr compute every BM25 weight, and leaves idf for the query to apply over all segments. */
export function weigh(
  chunks: readonly Chunk[],
  analyser: Analyser,
  others: readonly SegmentInfo[] = [],
): Weighing {
  const spellings = new Map<string, number>();
  const documents = chunks.map(({ page, headings, text }): FieldTerms => {
    const words = new Set<string>();
    const termsOf = (text: string) => {
      const terms: string[] = [];
      for (const { pieces } of analyser.tokens(text)) {
        for (const { word, term } of pieces) {
          words.add(word);
          terms.push(term);
        }
      }
      return terms;
    };
    const fields = { title: termsOf(page.title), heading: termsOf(headings.join("\n")), text: termsOf(text) };
    for (const word of words) spellings.set(word, (spellings.get(word) ?? 0) + 1);
    return fields;
  });

  const byField = (value: (field: Field) => number) => ({
    title: value("title"),
    heading: value("heading"),
    text: value("text"),
  });
  const lengths = byField((field) => documents.reduce((sum, document) => sum + document[field].length, 0));
  // Over the other segments too, or a write of one document would lose length normalisation.
  const chunkCount = others.reduce((sum, other) => sum + other.chunkCount, chunks.length);
  const averageLengths = byField(
    (field) => others.reduce((sum, other) => sum + other.lengths[field], lengths[field]) / chunkCount || 1,
  );

  const postings = new Map<string, { chunks: number[]; weights: number[] }>();
  const post = (term: string, chunk: number, weight: number) => {
    let list = postings.get(term);
    if (!list) {
      list = { chunks: [], weights: [] };
      postings.set(term, list);
    }
    list.chunks.push(chunk);
    list.weights.push(Math.max(1, Math.round(weight * WEIGHT_UNIT)));
  };
  for (let first = 0; first < documents.length; first += BATCH_CHUNKS) {
    const batch = weighBatch(documents.slice(first, first + BATCH_CHUNKS), averageLengths);
    for (const [offset, weights] of batch.entries()) {
      for (const [term, weight] of weights) post(term, first + offset, weight);
    }
  }
  for (const [number, { page }] of chunks.entries()) {
    const title =
      page.id !== chunks[number - 1]?.page.id && titleWord(analyser.tokens(withoutNumbering(page.title)));
    if (title) post(analyser.termOf(title), number, 1);
  }
  return { postings, spellings, lengths };
}

/** The steps of `Builder.build`, which Lunr's typings leave out. */
interface BuilderSteps {
  tokenizer(terms: string[]): string[];
  averageFieldLength: FieldLengths;
  createFieldVectors(): void;
  invertedIndex: Record<string, { _index: number }>;
  fieldVectors: Record<string, { elements: number[] }>;
}

function weighBatch(documents: readonly FieldTerms[], averageLengths: FieldLengths): Map<string, number>[] {
  const builder = new lunr.Builder();
  const steps = builder as unknown as BuilderSteps;
  steps.tokenizer = (terms) => terms;
  for (const field of FIELDS) builder.field(field, { boost: FIELD_WEIGHTS[field] * PRECISION_BOOST });
  for (const [id, document] of documents.entries()) builder.add({ id, ...document });
  // `build` would also make a TokenSet, which is slow and which nothing here reads.
  steps.averageFieldLength = averageLengths;
  steps.createFieldVectors();

  const lunrIdf = (lunr as unknown as { idf(posting: object, count: number): number }).idf;
  const terms: { term: string; scale: number }[] = [];
  for (const [term, posting] of Object.entries(steps.invertedIndex)) {
    terms[posting._index] = { term, scale: 1 / (lunrIdf(posting, documents.length) * PRECISION_BOOST) };
  }
  return documents.map((_, id) => {
    const weights = new Map<string, number>();
    for (const field of FIELDS) {
      const { elements } = steps.fieldVectors[`${field}/${id}`]!;
      for (let at = 0; at < elements.length; at += 2) {
        const { term, scale } = terms[elements[at]!]!;
        weights.set(term, (weights.get(term) ?? 0) + elements[at + 1]! * scale);
      }
    }
    return weights;
  });
}
