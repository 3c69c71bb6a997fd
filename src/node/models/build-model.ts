import { KNOWN_PASSAGES, KNOWN_TEXT, Model } from "../../core/inference/model.ts";
import { partsFor } from "../../core/inference/token-rows.ts";
import { type Codes, fitCodes } from "../../core/vectors/fit-codes.ts";
import { dot, type Matrix, rowCount, type Vector } from "../../core/vectors/vectors.ts";

const UNRELATED_QUERIES = [
  "tax return deadline",
  "violin",
  "why do zebras have stripes",
  "install a printer driver",
];

/** A model in a thread of the indexer, which also lends its tokenizer and its runtime's arithmetic. */
export class BuildModel extends Model {
  /** An embedder's mean cosine between queries and passages that have nothing to do with each other. */
  async unrelated(): Promise<number> {
    const passages: Vector[] = [];
    for (const text of [...KNOWN_PASSAGES, KNOWN_TEXT]) passages.push(await this.embed(text, "passage"));
    let sum = 0;
    for (const text of UNRELATED_QUERIES) {
      const query = await this.embed(text, "query");
      for (const passage of passages) sum += dot(query, passage);
    }
    return sum / (UNRELATED_QUERIES.length * passages.length);
  }

  /** The parts of the token table that `knownAnswers` reads. */
  knownParts(): number[] {
    return partsFor(this.inputOf(KNOWN_TEXT, "passage").ids);
  }

  piecesOf(words: readonly string[]): number[][] {
    return words.map((word) => this.tokens.idsOfWord(word));
  }

  pieceCount(): number {
    return this.tokens.pieceCount();
  }

  /** Each piece read alone. In int8, a vector depends a little on the others in its batch. */
  embedPieces(ids: readonly number[]): Promise<Vector[]> {
    return this.vectorsOf(ids.map((id) => this.tokens.single([id])));
  }

  vocabulary(): string[] {
    return this.tokens.vocabulary();
  }

  fitCodes(vectors: Matrix<Int8Array>): Promise<Codes> {
    return fitCodes(vectors, (a, b) => this.multiply(a, b));
  }

  async multiply(a: Matrix, b: Matrix): Promise<Matrix> {
    const { matmul, Tensor } = this.transformers;
    const tensorOf = (matrix: Matrix) =>
      new Tensor("float32", matrix.values, [rowCount(matrix), matrix.columns]);
    return { values: (await matmul(tensorOf(a), tensorOf(b))).data as Vector, columns: b.columns };
  }
}
