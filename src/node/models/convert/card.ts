/** How a model is to be run, from the files that Sentence Transformers saves with it. */
import type { ModelCard, ModelKind, Pooling, Role } from "../../../core/inference/card.ts";
import { type JsonFiles, unsupported } from "./model-files.ts";

const MAX_TOKENS = 512;
/** In the order in which Sentence Transformers looks for them. */
const PROMPT_NAMES: Record<Role, string[]> = { query: ["query"], passage: ["document", "passage", "corpus"] };
/** Vectors are scaled to one length, so it makes no difference what a sum is divided by. */
const MODES = new Map<string, Pooling>([
  ["mean", "mean"],
  ["mean_tokens", "mean"],
  ["mean_sqrt_len_tokens", "mean"],
  ["cls", "cls"],
  ["cls_token", "cls"],
]);

/** What the user has said of an embedder, which counts for more than its files. */
export interface Stated {
  pooling?: Pooling;
  prefixes?: Partial<Record<Role, string>>;
}

/** Before version 5.4 there was a flag for each mode, such as `pooling_mode_cls_token`. */
interface PoolingConfig {
  pooling_mode?: string | string[];
  include_prompt?: boolean;
}

interface Usage {
  prompts?: Record<string, string | null>;
  default_prompt_name?: string | null;
}

export async function readCard(
  { optional, required }: JsonFiles,
  kind: ModelKind,
  positions: number | undefined,
  stated: Stated,
): Promise<{ card: ModelCard; isPoolingAssumed: boolean }> {
  const [tokenizer, tokenizerConfig, modules, sentence, usage] = await Promise.all([
    required<ModelCard["tokenizer"]>("tokenizer.json"),
    optional<{ model_max_length?: number }>("tokenizer_config.json"),
    optional<{ type: string; path?: string }[]>("modules.json"),
    optional<{ max_seq_length?: number; do_lower_case?: boolean }>("sentence_bert_config.json"),
    optional<Usage>("config_sentence_transformers.json"),
  ]);
  const extra = modules?.find(({ type }) => !/(Transformer|Pooling|Normalize)$/.test(type));
  if (extra) throw unsupported(`It needs the module ${extra.type}.`);
  const folder = modules?.find(({ type }) => type.endsWith("Pooling"))?.path ?? "1_Pooling";
  if (!/^\w[\w.-]*$/.test(folder))
    throw unsupported(`Its pooling is in "${folder}", which is no folder of its own.`);
  const pooling = await optional<PoolingConfig>(`${folder}/config.json`);

  const limits = [sentence?.max_seq_length, tokenizerConfig?.model_max_length, positions];
  const prefixOf = (role: Role) => stated.prefixes?.[role] ?? promptFor(role, kind, usage);
  const card: ModelCard = {
    kind,
    tokenizer: sentence?.do_lower_case ? lowerCasing(tokenizer) : tokenizer,
    tokenizerConfig: tokenizerConfig ?? {},
    maxTokens: Math.min(...limits.map((limit) => limit ?? MAX_TOKENS), MAX_TOKENS),
    pooling: stated.pooling ?? poolingOf(pooling),
    prefixes: { query: prefixOf("query"), passage: prefixOf("passage") },
    skipsPrefix: pooling?.include_prompt === false || undefined,
  };
  return { card, isPoolingAssumed: kind === "embedder" && !stated.pooling && !pooling };
}

function poolingOf(config: PoolingConfig = {}): Pooling {
  const flagged = Object.entries(config).flatMap(
    ([key, isOn]) => (isOn && /^pooling_mode_(.+)/.exec(key)?.[1]) || [],
  );
  const modes = [config.pooling_mode ?? flagged].flat();
  const pooling = modes.length <= 1 && MODES.get(modes[0] ?? "mean");
  if (pooling) return pooling;
  throw unsupported(`It pools by ${modes.join(" and ")}, and Inkling only by the mean or the first token.`);
}

/** An empty prompt says nothing, since Sentence Transformers saves one as `query` and `document` where there is none. */
function promptFor(role: Role, kind: ModelKind, { prompts, default_prompt_name: name }: Usage = {}): string {
  const byDefault = (name && prompts?.[name]) || "";
  if (kind === "reranker") return role === "query" ? byDefault : "";
  const own = PROMPT_NAMES[role].map((each) => prompts?.[each]).find(Boolean);
  return own ?? (Object.values(PROMPT_NAMES).flat().includes(name!) ? "" : byDefault);
}

function lowerCasing(tokenizer: ModelCard["tokenizer"]): ModelCard["tokenizer"] {
  const normalizers = [{ type: "Lowercase" }, tokenizer.normalizer ?? []].flat();
  return { ...tokenizer, normalizer: { type: "Sequence", normalizers } };
}
