import type { ModelKind } from "../../../core/inference/card.ts";
import { encodeRows } from "../../../core/inference/token-rows.ts";
import type { Bytes } from "../../../core/util/bytes.ts";
import { largestMagnitude, type Matrix, rowCount, rowOf, transpose } from "../../../core/vectors/vectors.ts";
import { Graph } from "./graph.ts";
import type { Checkpoint } from "./safetensors.ts";

/** x86 without VNNI saturates when it multiplies by weights of a full 8 bits. */
const MATRIX_LEVELS = 63;
const TABLE_LEVELS = 127;
/** The word table is half of a model. Fewer levels compress better, and these move a vector very little. */
const WORD_LEVELS = 31;

/**
 * Quantises a BERT checkpoint into the constants that both graphs read: `<name>.weight` and `.bias`,
 * and beside an int8 weight its `.scale`. An embedder's token table is kept apart, as `rows`.
 */
export function bertWeights(
  checkpoint: Checkpoint,
  layers: number,
  kind: ModelKind,
): { weights: Bytes; rows?: Bytes } {
  const graph = new Graph();

  const table = (name: string, source: string, maxLevel = TABLE_LEVELS) => {
    const matrix = checkpoint(`embeddings.${source}.weight`);
    const { levels, scales } = quantiseRows(matrix, maxLevel);
    graph.constant(`${name}.weight`, levels, [scales.length, matrix.columns]);
    graph.constant(`${name}.scale`, scales, [scales.length, 1]);
  };
  const floats = (name: string, source: string) => {
    const weight = checkpoint(`${source}.weight`);
    graph.constant(
      `${name}.weight`,
      weight.values,
      name.endsWith("norm") ? undefined : [rowCount(weight), weight.columns],
    );
    graph.constant(`${name}.bias`, checkpoint(`${source}.bias`).values);
  };
  const linear = (name: string, ...sources: string[]) => {
    const weight = stack(sources.map((source) => checkpoint(`${source}.weight`)));
    const { levels, scales } = quantiseRows(weight, MATRIX_LEVELS);
    // PyTorch keeps a row for each output, and ONNX a column.
    const transposed = transpose({ values: levels, columns: weight.columns }).values;
    graph.constant(`${name}.weight`, transposed, [weight.columns, scales.length]);
    graph.constant(`${name}.scale`, scales);
    graph.constant(`${name}.bias`, stack(sources.map((source) => checkpoint(`${source}.bias`))).values);
  };

  table("positions", "position_embeddings");
  table("types", "token_type_embeddings");
  floats("norm", "embeddings.LayerNorm");
  for (let layer = 0; layer < layers; layer++) {
    const source = `encoder.layer.${layer}`;
    linear(`${layer}.qkv`, ...["query", "key", "value"].map((part) => `${source}.attention.self.${part}`));
    linear(`${layer}.attended`, `${source}.attention.output.dense`);
    floats(`${layer}.attended.norm`, `${source}.attention.output.LayerNorm`);
    linear(`${layer}.up`, `${source}.intermediate.dense`);
    linear(`${layer}.down`, `${source}.output.dense`);
    floats(`${layer}.down.norm`, `${source}.output.LayerNorm`);
  }
  if (kind === "embedder") {
    const { levels, scales } = quantiseRows(checkpoint("embeddings.word_embeddings.weight"), WORD_LEVELS);
    return { weights: graph.encodeConstants(), rows: encodeRows(levels, scales) };
  }
  table("words", "word_embeddings", WORD_LEVELS);
  floats("classifier", "classifier");
  linear("pooler", "pooler.dense");
  return { weights: graph.encodeConstants() };
}

function quantiseRows(matrix: Matrix, maxLevel: number) {
  const scales = Float32Array.from(
    { length: rowCount(matrix) },
    (_, row) => (largestMagnitude(rowOf(matrix, row)) || 1) / maxLevel,
  );
  const levels = new Int8Array(matrix.values.length);
  for (let at = 0; at < levels.length; at++) {
    levels[at] = Math.round(matrix.values[at]! / scales[Math.floor(at / matrix.columns)]!);
  }
  return { levels, scales };
}

/** Equal matrices, one below the other. */
function stack(matrices: Matrix[]): Matrix {
  const { values: first, columns } = matrices[0]!;
  const values = new Float32Array(first.length * matrices.length);
  for (const [at, matrix] of matrices.entries()) values.set(matrix.values, at * first.length);
  return { values, columns };
}
