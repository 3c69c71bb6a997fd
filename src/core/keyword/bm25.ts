import lunr from "lunr";

const FIELD_WEIGHTS = { title: 0.6, heading: 0.4, text: 1, anchorText: 0.4 };
export type Field = keyof typeof FIELD_WEIGHTS;
export const FIELDS = Object.keys(FIELD_WEIGHTS) as Field[];

/** Lunr rounds to three decimals. */
const PRECISION_BOOST = 10_000;

/** What Lunr's typings leave out. */
interface Internals {
  averageFieldLength: Record<string, number>;
  createFieldVectors(): void;
  idf(posting: object, documents: number): number;
}

/**
 * Gives a field's BM25 weight, before idf, for a term that is `count` of its `length` terms. Nothing else enters
 * into it, so Lunr is asked once for each such pair rather than for each posting.
 */
export function bm25For(field: Field, averageLength: number): (count: number, length: number) => number {
  const known: number[][] = [];
  const ask = (count: number, length: number) => {
    const builder = new lunr.Builder() as lunr.Builder & Internals;
    builder.field(field, { boost: FIELD_WEIGHTS[field] * PRECISION_BOOST });
    const [ref, posting] = [`${field}/0`, { _index: 0, [field]: { 0: {} } }];
    Object.assign(builder, {
      documentCount: 1,
      _documents: { 0: {} },
      invertedIndex: { term: posting },
      fieldTermFrequencies: { [ref]: { term: count } },
      fieldLengths: { [ref]: length },
      averageFieldLength: { [field]: averageLength },
    });
    builder.createFieldVectors();
    const { fieldVectors } = builder as unknown as { fieldVectors: Record<string, { elements: number[] }> };
    return (
      fieldVectors[ref]!.elements[1]! / ((lunr as unknown as Internals).idf(posting, 1) * PRECISION_BOOST)
    );
  };
  return (count, length) => {
    known[length] ??= [];
    known[length][count] ??= ask(count, length);
    return known[length][count];
  };
}
