import { type Chunk, passageOf } from "../documents/chunks.ts";
import type { Weighing } from "../keyword/weigh.ts";
import { signBits } from "../meaning/codes.ts";
import { fitClusters } from "../meaning/fit-clusters.ts";
import { fitProjection, type Multiply } from "../meaning/fit-projection.ts";
import { encodeProjection, HEAD_COMPONENTS, type Projection } from "../meaning/projection.ts";
import { SENTENCE_BITS, sentenceCodes } from "../meaning/sentences.ts";
import {
  blocksOf,
  centred,
  lengthOf,
  type Matrix,
  meanOf,
  rowNumbers,
  rowOf,
  type Vector,
} from "../meaning/vectors.ts";
import { type WordForm, wordVectorMaker } from "../meaning/word-table.ts";
import { addWordVector, encodeWordVector } from "../meaning/word-vector.ts";
import { type Bytes, concat } from "../store/bytes.ts";
import type { Analyser } from "../words/analyser.ts";
import type { Embedder } from "./embedder.ts";

/** Below this, whole int8 vectors are a small download and there is too little to fit a projection to. */
const MIN_CHUNKS_FOR_CODES = 256;
/** Up to this, the heads of all codes are a smaller download than clusters would be worth. */
const MAX_CHUNKS_UNCLUSTERED = 12_000;

export interface Meaning {
  head: Bytes;
  tail?: Bytes;
  clusters?: Bytes[];
  projection?: Bytes;
  wordTable: Map<string, Bytes>;
  /** For each chunk. */
  sentences: (string | undefined)[];
  /** How many chunks were not in the cache. */
  embeddedChunks: number;
}

/** Embeds the chunks, and makes their codes and the word table. */
export async function buildMeaning(
  chunks: readonly Chunk[],
  weighing: Weighing,
  analyser: Analyser,
  embedder: Embedder,
): Promise<Meaning> {
  const multiply: Multiply = (a, b) => embedder.pool.call((model) => model.multiply(a, b));
  const before = embedder.embedded;
  const vectors = await embedder.embed("chunks", chunks.map(passageOf));
  const embeddedChunks = embedder.embedded - before;
  const { forms, pieceIds } = await wordForms(weighing.spellings, analyser, embedder);
  const pieces = await embedder.embed(
    "word pieces",
    pieceIds.map((id) => [id]),
  );

  const chunkMean = meanOf(vectors);
  const projection =
    chunks.length < MIN_CHUNKS_FOR_CODES ? undefined : await fitProjection(vectors, chunkMean, multiply);
  const makeWordVector = wordVectorMaker({ pieces, chunks: vectors, chunkMean });
  const wordTable = new Map<string, Bytes>();
  for (const terms of blocksOf([...forms.keys()])) {
    let block: Matrix = {
      values: new Float32Array(terms.length * vectors.columns),
      columns: vectors.columns,
    };
    for (const [row, term] of terms.entries())
      makeWordVector(rowOf(block, row), forms.get(term)!, weighing.terms.get(term));
    const lengths = terms.map((_, row) => lengthOf(rowOf(block, row)));
    if (projection) block = await multiply(block, projection);
    const width = projection ? HEAD_COMPONENTS : block.columns;
    for (const [row, term] of terms.entries())
      wordTable.set(term, encodeWordVector(rowOf(block, row).subarray(0, width), lengths[row]!));
  }
  const sum = new Float32Array(projection ? SENTENCE_BITS : vectors.columns - (vectors.columns % 8));
  const vectorOf = (sentence: string) => {
    sum.fill(0);
    for (const { pieces } of analyser.tokens(sentence))
      for (const { word, term } of pieces)
        if (!analyser.isStopWord(word) && wordTable.has(term)) addWordVector(sum, wordTable.get(term)!);
    return sum;
  };
  const sentences = chunks.map(({ text }) => sentenceCodes(text, vectorOf));

  if (!projection) return { head: concat([vectors.values]), wordTable, sentences, embeddedChunks };
  return {
    ...(await codesOf(vectors, chunkMean, projection, multiply)),
    projection: encodeProjection(projection, chunkMean),
    wordTable,
    sentences,
    embeddedChunks,
  };
}

async function codesOf(vectors: Matrix<Int8Array>, mean: Vector, projection: Projection, multiply: Multiply) {
  const heads: Bytes[] = [];
  const tails: Bytes[] = [];
  for (const rows of blocksOf(rowNumbers(vectors))) {
    const block = await multiply(centred(vectors, rows, mean), projection);
    for (const row of rows.keys()) {
      const projected = rowOf(block, row);
      heads.push(signBits(projected.subarray(0, HEAD_COMPONENTS)));
      tails.push(signBits(projected.subarray(HEAD_COMPONENTS)));
    }
  }
  const head = concat(heads);
  const isLarge = heads.length > MAX_CHUNKS_UNCLUSTERED && projection.columns >= HEAD_COMPONENTS;
  return { head, tail: concat(tails), clusters: isLarge ? await fitClusters(head, multiply) : undefined };
}

/** The site's words and, in English, the model's own, so that a query may use words that the site never does. */
async function wordForms(spellings: Weighing["spellings"], analyser: Analyser, embedder: Embedder) {
  const vocabulary = analyser.english ? await embedder.pool.call((model) => model.vocabulary()) : [];
  const words = [...new Set([...spellings.keys(), ...vocabulary])];
  const idLists = (await embedder.pool.map(blocksOf(words), (model, block) => model.piecesOf(block))).flat();

  const rows = new Map<number, number>();
  const rowOfPiece = (id: number) => rows.get(id) ?? rows.set(id, rows.size).size - 1;
  const forms = new Map<string, WordForm[]>();
  for (const [at, word] of words.entries()) {
    const term = analyser.termOf(word);
    const form = { pieces: idLists[at]!.map(rowOfPiece), weight: 1 + (spellings.get(word)?.chunks ?? 0) };
    forms.set(term, [...(forms.get(term) ?? []), form]);
  }
  return { forms, pieceIds: [...rows.keys()] };
}
