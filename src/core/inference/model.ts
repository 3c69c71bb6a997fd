import type { PreTrainedModel, PretrainedConfig, Tensor } from "@huggingface/transformers";
import { InklingError, messageOf } from "../errors.ts";
import { addTo, dot, lengthOf, rowOf, unit, type Vector } from "../vectors/vectors.ts";
import type { ModelCard, ModelFiles, Role } from "./card.ts";
import { TokenRows } from "./token-rows.ts";
import { type ModelInput, ModelTokens, type Transformers } from "./tokens.ts";

/** One of ONNX Runtime's builds, and the execution provider to use in it. */
export interface Runtime {
  onnx: {
    env: { wasm: { wasmPaths?: unknown; wasmBinary?: ArrayBufferLike | Uint8Array; numThreads?: number } };
  };
  provider: "cpu" | "wasm" | "webgpu";
}

/** Long, because a GPU's attention has been seen to go wrong only from 32 tokens on. */
const KNOWN_QUERY = "how often should the lamp of a lighthouse be cleaned";
export const KNOWN_PASSAGES = [
  `The keeper cleans the lamp of the lighthouse every morning, after putting it out, and polishes the lens once a
  week. Salt from the spray dims the glass quickly in winter, so the outer panes are washed after each storm, and
  the clockwork that turns the beam is oiled on the first day of every month.`,
  "Sourdough rises slowly in a cold kitchen.",
];
/** As long, and of the commonest words, whose rows lie in a few parts of the token table. */
export const KNOWN_TEXT = `He said that it was the first time they had been out of the city, and that when they were back
  at school there would be more to do than in the two years before, but who can know what may be made of it all.`;
/** Int8 arithmetic on a CPU and floats on a GPU differ by this much when both are right. */
const MIN_KNOWN_COSINE = 0.98;
const MAX_KNOWN_LOGIT_ERROR = 1;

/**
 * Runs one model through Transformers.js, a text at a time: that is faster than padded batches, and int8 results
 * then depend on no other text. A worker holds one, and must be replaced after any failure.
 */
export class Model {
  protected transformers!: Transformers;
  private network!: PreTrainedModel;
  protected tokens!: ModelTokens;
  private card!: ModelCard;
  private rows: TokenRows | undefined;

  constructor(private readonly runtime: Runtime) {}

  /** Resolves once the model has given the answers that it gave at build time. */
  async load(files: ModelFiles, threads = 1): Promise<void> {
    const { onnx, provider } = this.runtime;
    // Transformers.js takes its runtime from here when it is first imported.
    Object.assign(globalThis, { [Symbol.for("onnxruntime")]: onnx });
    this.transformers = await import("@huggingface/transformers");
    const { env, LogLevel, PreTrainedModel } = this.transformers;
    if (provider !== "cpu") {
      // It has just pointed the runtime at a public CDN.
      onnx.env.wasm.wasmPaths = undefined;
      onnx.env.wasm.wasmBinary ??= await files.runtime?.arrayBuffer();
      onnx.env.wasm.numThreads = threads;
    }
    // A "cache" is the one way to hand it bytes.
    const customCache = { match: async () => new Response(files.onnx), put: async () => {} };
    Object.assign(env, {
      allowRemoteModels: false,
      allowLocalModels: true,
      useCustomCache: true,
      customCache,
    });
    env.logLevel = LogLevel.NONE;

    this.card = JSON.parse(await files.card.text());
    this.tokens = new ModelTokens(this.transformers, this.card);
    if (this.card.rowWidth) this.rows = new TokenRows(this.card.rowWidth);
    this.rows?.add(files.rows);
    this.network = await PreTrainedModel.from_pretrained("model", {
      config: { model_type: "custom" } as PretrainedConfig,
      device: "auto",
      dtype: "fp32",
      session_options: { executionProviders: [provider], intraOpNumThreads: threads },
    }).catch(failed);

    const { known, kind } = this.card;
    if (known && !agree(known, await this.knownAnswers(), kind === "embedder")) {
      throw new InklingError(
        "model-wrong",
        `The ${kind} gave wrong numbers on ${provider}, so it is not used.`,
      );
    }
  }

  async knownAnswers(): Promise<number[]> {
    if (this.card.kind === "embedder") return [...(await this.embed(KNOWN_TEXT, "passage"))];
    const logits = [];
    for (const passage of KNOWN_PASSAGES) logits.push(await this.score(KNOWN_QUERY, passage));
    return logits;
  }

  /** A query's vector, or else the parts of the token table to call again with. */
  async embedOrAsk(query: string, parts?: ModelFiles["rows"]): Promise<Vector | number[]> {
    this.rows?.add(parts);
    const input = this.inputOf(query, "query");
    const lacking = this.rows?.lacking(input.ids);
    return lacking?.length ? lacking : this.vectorOf(input);
  }

  /** A unit vector, of a text or of the model's own piece ids. */
  embed(input: string | readonly number[], role: Role): Promise<Vector> {
    return this.vectorOf(this.inputOf(input, role));
  }

  /** How well the passage answers the query, as a logit. */
  async score(query: string, passage: string): Promise<number> {
    const { logits } = await this.run([this.tokens.pair(this.card.prefixes.query + query, passage)]);
    if (logits?.size !== 1) {
      throw new InklingError(
        "model-unsupported",
        "The model does not give one score for a pair. Is it an embedder?",
      );
    }
    return sound(logits.data[0] as number);
  }

  protected inputOf(input: string | readonly number[], role: Role): ModelInput {
    return typeof input === "string"
      ? this.tokens.text(this.card.prefixes[role], input)
      : this.tokens.single(input);
  }

  private async vectorOf(input: ModelInput): Promise<Vector> {
    return (await this.vectorsOf([input]))[0]!;
  }

  /** The inputs must be of one length. */
  protected async vectorsOf(inputs: readonly ModelInput[]): Promise<Vector[]> {
    const outputs = await this.run(inputs);
    const output = outputs.sentence_embedding ?? outputs.last_hidden_state ?? outputs.token_embeddings;
    if (!output)
      throw new InklingError("model-unsupported", "The model gives no embeddings. Is it a reranker?");
    return inputs.map(({ skipped = 0 }, text) => {
      const values = rowOf({ values: output.data as Vector, columns: output.size / inputs.length }, text);
      const sum = new Float32Array(output.dims.at(-1)!);
      // A graph that pools for itself gives one row.
      const start = Math.min(skipped * sum.length, values.length - sum.length);
      const end = this.card.pooling === "cls" ? start + sum.length : values.length;
      for (let at = start; at < end; at += sum.length) addTo(sum, values.subarray(at, at + sum.length));
      sound(Math.log(lengthOf(sum)));
      return unit(sum);
    });
  }

  private async run(inputs: readonly ModelInput[]): Promise<Record<string, Tensor | undefined>> {
    const { Tensor } = this.transformers;
    const [ids, types] = [inputs.flatMap(({ ids }) => ids), inputs.flatMap(({ types }) => types)];
    const shape = [inputs.length, ids.length / inputs.length];
    const tensorOf = (numbers: number[]) => new Tensor("int64", BigInt64Array.from(numbers, BigInt), shape);
    const tokens = this.rows
      ? { inputs_embeds: new Tensor("float32", await this.rows.of(ids), [...shape, this.rows.width]) }
      : { input_ids: tensorOf(ids) };
    return this.network
      .forward({ ...tokens, token_type_ids: tensorOf(types), attention_mask: tensorOf(ids.map(() => 1)) })
      .catch(failed);
  }
}

/** A GPU can go wrong after it has passed its check. */
function sound(value: number): number {
  if (Number.isFinite(value)) return value;
  throw new InklingError("model-wrong", "The model's outputs are not numbers, or are all zero.");
}

function agree(expected: number[], actual: number[], areVectors: boolean): boolean {
  if (areVectors) return dot(unit(expected), actual) >= MIN_KNOWN_COSINE;
  return expected.every((logit, at) => Math.abs(logit - actual[at]!) <= MAX_KNOWN_LOGIT_ERROR);
}

function failed(error: unknown): never {
  throw new InklingError("model-failed", `The model could not be run: ${messageOf(error)}`, { cause: error });
}
