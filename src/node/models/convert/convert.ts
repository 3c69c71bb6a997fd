/** Converting a checkpoint into quantised weights and an ONNX graph for each device. */
import type { ModelCard, ModelKind } from "../../../core/inference/card.ts";
import type { Bytes } from "../../../core/util/bytes.ts";
import type { BertConfig } from "./bert-graph.ts";
import { readCard, type Stated } from "./card.ts";
import { jsonFiles, type ReadModelFile, unsupported } from "./model-files.ts";
import { readSafetensors } from "./safetensors.ts";

/** Raise this when the same checkpoint would give other bytes, since conversions are cached. */
export const CONVERTER_VERSION = 6;

export interface Converted {
  card: ModelCard;
  /** Whether nothing said how it pools. */
  isPoolingAssumed: boolean;
  weights: Bytes;
  rows?: Bytes;
  graphs: { wasm: Bytes; webgpu?: Bytes };
}

interface Config extends BertConfig {
  architectures?: string[];
  model_type?: string;
  hidden_act?: string;
  position_embedding_type?: string;
  max_position_embeddings?: number;
}

/** Turns a model as the hub keeps it into what a bundle holds. */
export async function convertModel(read: ReadModelFile, kind: ModelKind, stated: Stated): Promise<Converted> {
  const files = jsonFiles(read);
  const config = await files.required<Config>("config.json");
  if (
    kind === "embedder" &&
    config.architectures?.some((name) => name.endsWith("ForSequenceClassification"))
  ) {
    throw unsupported("It is a reranker or a classifier.");
  }
  const { card, isPoolingAssumed } = await readCard(files, kind, config.max_position_embeddings, stated);

  const checkpoint = isPlainBert(config) && (await read("model.safetensors"));
  if (checkpoint) {
    // ONNX's schema is slow to load, and most runs convert nothing.
    const { bertGraph } = await import("./bert-graph.ts");
    const { bertWeights } = await import("./bert-weights.ts");
    const { weights, rows } = bertWeights(readSafetensors(checkpoint), config.num_hidden_layers, kind);
    return {
      isPoolingAssumed,
      card: { ...card, rowWidth: rows && config.hidden_size },
      weights,
      rows,
      graphs: { wasm: bertGraph(config, kind, "wasm"), webgpu: bertGraph(config, kind, "webgpu") },
    };
  }
  // A ready export is weights and graph in one. Only a float one gains from a GPU.
  const none = new Uint8Array();
  for (const path of ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"]) {
    const weights = await read(path);
    if (weights)
      return {
        card,
        isPoolingAssumed,
        weights,
        graphs: { wasm: none, webgpu: path.includes("quantized") ? undefined : none },
      };
  }
  throw unsupported(
    `It has neither a BERT model.safetensors nor an ONNX export (its type is ${config.model_type}).`,
  );
}

function isPlainBert({
  model_type,
  hidden_act = "gelu",
  position_embedding_type = "absolute",
}: Config): boolean {
  return model_type === "bert" && hidden_act === "gelu" && position_embedding_type === "absolute";
}
