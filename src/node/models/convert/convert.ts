/** Converting a checkpoint into quantised weights and an ONNX graph for each device. */
import { InklingError } from "../../../core/errors.ts";
import type { ModelCard, ModelKind } from "../../../core/inference/card.ts";
import { type Bytes, decodeJson } from "../../../core/util/bytes.ts";
import { type BertConfig, bertGraph } from "./bert-graph.ts";
import { bertWeights } from "./bert-weights.ts";
import { readSafetensors } from "./safetensors.ts";

/** Raise this when the same checkpoint would give other bytes, since conversions are cached. */
export const CONVERTER_VERSION = 5;

/** A file of a model's repository or folder, if it is there. */
export type ReadModelFile = (path: string) => Promise<Bytes | undefined>;

export interface Converted {
  card: ModelCard;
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
export async function convertModel(read: ReadModelFile, kind: ModelKind): Promise<Converted> {
  const optional = async <Value>(path: string) => {
    const bytes = await read(path);
    try {
      return bytes && decodeJson<Value>(bytes);
    } catch {
      throw unsupported(`Its ${path} is not JSON.`);
    }
  };
  const required = async <Value>(path: string) => {
    const value = await optional<Value>(path);
    if (!value) throw unsupported(`It has no ${path}.`);
    return value;
  };

  const config = await required<Config>("config.json");
  if (
    kind === "embedder" &&
    config.architectures?.some((name) => name.endsWith("ForSequenceClassification"))
  ) {
    throw unsupported("It is a reranker or a classifier.");
  }
  const [tokenizer, tokenizerConfig, modules, sentence, pooling, usage] = await Promise.all([
    required<ModelCard["tokenizer"]>("tokenizer.json"),
    optional<{ model_max_length?: number }>("tokenizer_config.json"),
    optional<{ type: string }[]>("modules.json"),
    optional<{ max_seq_length?: number }>("sentence_bert_config.json"),
    optional<Record<string, boolean>>("1_Pooling/config.json"),
    optional<{ prompts?: Record<string, string> }>("config_sentence_transformers.json"),
  ]);
  const extra = modules?.find(({ type }) => !/(Transformer|Pooling|Normalize)$/.test(type));
  if (extra) throw unsupported(`It needs the module ${extra.type}.`);
  if (pooling && !pooling.pooling_mode_mean_tokens && !pooling.pooling_mode_cls_token) {
    throw unsupported("It pools by neither the mean nor the first token.");
  }
  const limits = [
    sentence?.max_seq_length,
    tokenizerConfig?.model_max_length,
    config.max_position_embeddings,
  ];
  const prompts = usage?.prompts ?? {};
  const card: ModelCard = {
    kind,
    tokenizer,
    tokenizerConfig: tokenizerConfig ?? {},
    maxTokens: Math.min(...limits.map((limit) => limit ?? 512), 512),
    pooling: pooling?.pooling_mode_cls_token ? "cls" : "mean",
    prefixes: { query: prompts.query ?? "", passage: prompts.passage ?? prompts.document ?? "" },
  };

  const checkpoint = isPlainBert(config) && (await read("model.safetensors"));
  if (checkpoint) {
    const { weights, rows } = bertWeights(readSafetensors(checkpoint), config.num_hidden_layers, kind);
    return {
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
      return { card, weights, graphs: { wasm: none, webgpu: path.includes("quantized") ? undefined : none } };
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

function unsupported(cause: string): InklingError {
  return new InklingError("model-unsupported", cause);
}
