import lunr from "lunr";

export const FIELD_WEIGHTS = { title: 0.6, heading: 0.4, text: 1, aside: 0.4 };
export type Field = keyof typeof FIELD_WEIGHTS;
export const FIELDS = Object.keys(FIELD_WEIGHTS) as Field[];

/** Lunr rounds to three decimals, which would erase the weights of terms with a tiny idf. */
const PRECISION_BOOST = 10_000;

/** The steps of `Builder.build`, which Lunr's typings leave out. */
interface BuilderSteps {
  tokenizer(terms: string[]): string[];
  averageFieldLength: Record<Field, number>;
  createFieldVectors(): void;
  invertedIndex: Record<string, { _index: number }>;
  fieldVectors: Record<string, { elements: number[] }>;
}

/** Has Lunr compute each term's BM25 weight in each document, and divides its idf out. */
export function bm25Weights(
  documents: readonly Record<Field, string[]>[],
  averageLengths: Record<Field, number>,
): Map<string, number>[] {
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
