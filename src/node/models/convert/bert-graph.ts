import type { Device } from "../../../core/format/manifest.ts";
import type { ModelKind } from "../../../core/inference/card.ts";
import type { Bytes } from "../../../core/util/bytes.ts";
import { FLOAT_TYPE, Graph } from "./graph.ts";

/** From a checkpoint's `config.json`. */
export interface BertConfig {
  hidden_size: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  layer_norm_eps?: number;
}

type Three = [string, string, string];

/** The two steps that each device does in its own way. `name` is a layer of `bertWeights`. */
interface Steps {
  linear(x: string, name: string): string;
  attention(x: string, name: string): string;
}

/** BERT over unpadded texts, which therefore need no attention mask. An embedder is given its tokens' rows. */
export function bertGraph(config: BertConfig, kind: ModelKind, device: Device): Bytes {
  const graph = new Graph();
  const { linear, attention } = device === "webgpu" ? floatSteps(graph, config) : integerSteps(graph, config);
  const epsilon = { float: config.layer_norm_eps ?? 1e-12 };
  const lookUp = (name: string, rows: (table: string) => string) =>
    graph.op("Mul", [graph.op("Cast", [rows(`${name}.weight`)], { to: FLOAT_TYPE }), rows(`${name}.scale`)]);
  const addAndNorm = (x: string, skip: string, name: string) =>
    graph.op("com.microsoft.SkipLayerNormalization", [x, skip, `${name}.weight`, `${name}.bias`], {
      epsilon,
    });

  const firstToken = (x: string) => graph.op("Slice", [x, graph.ints(0), graph.ints(1), graph.ints(1)]);

  const length = graph.op("Shape", ["token_type_ids"], { start: 1 });
  const tokens =
    kind === "embedder" ? { name: "inputs_embeds", width: config.hidden_size } : { name: "input_ids" };
  const words = tokens.width
    ? tokens.name
    : lookUp("words", (table) => graph.op("Gather", [table, tokens.name]));
  const types = lookUp("types", (table) => graph.op("Gather", [table, "token_type_ids"]));
  const positions = lookUp("positions", (table) => graph.op("Slice", [table, graph.ints(0), length]));
  let x = addAndNorm(graph.op("Add", [words, positions]), types, "norm");
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    // A reranker's score comes from the first token, so the last layer can drop the others once they have been seen.
    const kept =
      kind === "reranker" && layer === config.num_hidden_layers - 1 ? firstToken : (all: string) => all;
    x = addAndNorm(
      linear(kept(attention(x, `${layer}.qkv`)), `${layer}.attended`),
      kept(x),
      `${layer}.attended.norm`,
    );
    const hidden = graph.op("com.microsoft.Gelu", [linear(x, `${layer}.up`)]);
    x = addAndNorm(linear(hidden, `${layer}.down`), x, `${layer}.down.norm`);
  }

  const inputs = [tokens, { name: "token_type_ids" }];
  if (kind === "embedder") return graph.encode(inputs, { name: "last_hidden_state", value: x });
  const first = graph.op("Flatten", [x]);
  const pooled = graph.op("Tanh", [linear(first, "pooler")]);
  const value = graph.op("Gemm", [pooled, "classifier.weight", "classifier.bias"], { transB: 1 });
  return graph.encode(inputs, { name: "logits", value });
}

/** ONNX Runtime's fused int8 operators, the fastest on a CPU. */
function integerSteps(graph: Graph, config: BertConfig): Steps {
  return {
    linear: (x, name) =>
      graph.op("com.microsoft.DynamicQuantizeMatMul", [
        x,
        `${name}.weight`,
        `${name}.scale`,
        "",
        `${name}.bias`,
      ]),
    attention(x, name) {
      const [levels, scale, zero] = graph.ops(3, "DynamicQuantizeLinear", [x]) as Three;
      const inputs = [levels, `${name}.weight`, `${name}.bias`, scale, `${name}.scale`, "", zero];
      return graph.op("com.microsoft.QAttention", inputs, { num_heads: config.num_attention_heads });
    },
  };
}

/** WebGPU has no integer kernels, and its fused attention has given wrong numbers, so both are spelled out. */
function floatSteps(graph: Graph, config: BertConfig): Steps {
  const headSize = config.hidden_size / config.num_attention_heads;
  const damping = graph.constant("damping", Float32Array.of(1 / Math.sqrt(headSize)));
  const linear = (x: string, name: string) => {
    const weight = graph.op("Mul", [
      graph.op("Cast", [`${name}.weight`], { to: FLOAT_TYPE }),
      `${name}.scale`,
    ]);
    return graph.op("Add", [graph.op("MatMul", [x, weight]), `${name}.bias`]);
  };
  const byHead = (x: string, perm: number[]) =>
    graph.op("Transpose", [graph.op("Reshape", [x, graph.ints(0, 0, -1, headSize)])], { perm });
  return {
    linear,
    attention(x, name) {
      const [query, key, value] = graph.ops(3, "Split", [linear(x, name)], { axis: 2 }) as Three;
      const products = graph.op("MatMul", [byHead(query, [0, 2, 1, 3]), byHead(key, [0, 2, 3, 1])]);
      const weights = graph.op("Softmax", [graph.op("Mul", [products, damping])]);
      const mixed = graph.op("MatMul", [weights, byHead(value, [0, 2, 1, 3])]);
      return graph.op("Reshape", [
        graph.op("Transpose", [mixed], { perm: [0, 2, 1, 3] }),
        graph.ints(0, 0, -1),
      ]);
    },
  };
}
