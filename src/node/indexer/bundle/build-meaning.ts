import { setImmediate } from "node:timers/promises";
import { type Analyser, MAX_REMEMBERED_TOKENS } from "../../../core/analysis/analyser.ts";
import { eachToken } from "../../../core/analysis/tokens.ts";
import type { Chunk } from "../../../core/documents/chunks.ts";
import type { Entries } from "../../../core/format/dictionary.ts";
import type { InvertedIndex } from "../../../core/keyword/inverted-index.ts";
import type { Codes } from "../../../core/vectors/fit-codes.ts";
import { headWidth } from "../../../core/vectors/projection.ts";
import { SENTENCE_BITS, sentenceCodes } from "../../../core/vectors/sentences.ts";
import { blocksOf, lengthOf, type Matrix, rowOf } from "../../../core/vectors/vectors.ts";
import { type WordForm, wordVectorMaker } from "../../../core/vectors/word-table.ts";
import { addWordVector, encodeWordVector, wordVectorBytes } from "../../../core/vectors/word-vector.ts";
import type { BuildEmbedder } from "../../models/embedder.ts";

/** A rarer word gets no vector. On a large site most words are such names, which keywords find anyway. */
const RAREST_SHARE = 1 / 30_000;

export interface Embedded {
  vectors: Matrix<Int8Array>;
  /** A thread makes them while the postings are built. */
  codes: Promise<Codes>;
  /** How many chunks were not in the cache. */
  embeddedChunks: number;
}

export async function embedChunks(chunks: readonly Chunk[], embedder: BuildEmbedder): Promise<Embedded> {
  const { vectors, embeddedChunks } = await embedder.embedChunks(chunks);
  const codes = embedder.pool.call((model) => model.fitCodes(vectors));
  // Its failure is met where it is awaited. The pause lets the job leave before this thread is busy.
  codes.catch(() => {});
  await setImmediate();
  return { vectors, codes, embeddedChunks };
}

/** Makes the word table, and gives each chunk the codes of its sentences. */
export async function buildWordTable(
  chunks: readonly Chunk[],
  { vectors, codes }: Embedded,
  inverted: InvertedIndex,
  analyser: Analyser,
  embedder: BuildEmbedder,
): Promise<Entries> {
  const { forms, pieceIds, stopTerms } = await wordForms(inverted, chunks.length, analyser, embedder);
  const pieces = await embedder.embedPieces(pieceIds);
  const { mean, projection } = await codes;
  const makeWordVector = wordVectorMaker({ pieces, chunks: vectors, chunkMean: mean });

  const width = headWidth(vectors.columns, !!projection);
  const size = wordVectorBytes(width);
  const table = new Uint8Array(forms.size * size);
  const starts = new Map<string, number>();
  for (const terms of blocksOf([...forms.keys()])) {
    const block: Matrix = {
      values: new Float32Array(terms.length * vectors.columns),
      columns: vectors.columns,
    };
    for (const [row, term] of terms.entries())
      makeWordVector(rowOf(block, row), forms.get(term)!, inverted.terms.get(term), stopTerms.has(term));
    const projected = projection
      ? await embedder.pool.call((model) => model.multiply(block, projection))
      : block;
    for (const [row, term] of terms.entries()) {
      const start = starts.size * size;
      table.set(
        encodeWordVector(rowOf(projected, row).subarray(0, width), lengthOf(rowOf(block, row))),
        start,
      );
      starts.set(term, start);
    }
  }

  const sum = new Float32Array(projection ? SENTENCE_BITS : width - (width % 8));
  const byToken = new Map<string, number[]>();
  const vectorOf = (sentence: string) => {
    sum.fill(0);
    eachToken(sentence, (from, to, kind) => {
      const token = sentence.slice(from, to);
      let found = byToken.get(token);
      if (!found) {
        if (byToken.size >= MAX_REMEMBERED_TOKENS) byToken.clear();
        found = analyser
          .piecesOf(token, kind)
          .flatMap(({ word, term }) => (analyser.isStopWord(word) ? [] : (starts.get(term) ?? [])));
        byToken.set(token, found);
      }
      for (const start of found) addWordVector(sum, table, start);
    });
    return sum;
  };
  for (const chunk of chunks) chunk.sentences = sentenceCodes(chunk.text, vectorOf);
  return entriesOf(table, starts, size);
}

function entriesOf(
  table: Uint8Array<ArrayBuffer>,
  starts: ReadonlyMap<string, number>,
  size: number,
): Entries {
  return {
    keys: () => starts.keys(),
    get: (term) => table.subarray(starts.get(term), starts.get(term)! + size),
  };
}

/** The site's words and, in English, the model's own, so that a query may use words that the site never does. */
async function wordForms(
  { spellings }: InvertedIndex,
  chunkCount: number,
  analyser: Analyser,
  embedder: BuildEmbedder,
) {
  const vocabulary = analyser.english ? await embedder.pool.call((model) => model.vocabulary()) : [];
  const own = [...spellings.values()].filter(({ chunks }) => chunks >= RAREST_SHARE * chunkCount);
  const words = [...new Set([...own.map(({ word }) => word), ...vocabulary])];
  const idLists = (await embedder.pool.map(blocksOf(words), (model, block) => model.piecesOf(block))).flat();

  const rows = new Map<number, number>();
  const rowOfPiece = (id: number) => rows.get(id) ?? rows.set(id, rows.size).size - 1;
  const forms = new Map<string, WordForm[]>();
  for (const [at, word] of words.entries()) {
    const term = analyser.termOf(word);
    const form = { pieces: idLists[at]!.map(rowOfPiece), weight: 1 + (spellings.get(word)?.chunks ?? 0) };
    forms.set(term, [...(forms.get(term) ?? []), form]);
  }
  const stopTerms = new Set(
    words.filter((word) => analyser.isStopWord(word)).map((word) => analyser.termOf(word)),
  );
  return { forms, pieceIds: [...rows.keys()], stopTerms };
}
