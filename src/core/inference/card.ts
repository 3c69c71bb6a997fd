/** All that is needed to run a model, other than its graph and weights. */
export interface ModelCard {
  kind: ModelKind;
  /** The contents of `tokenizer.json` and `tokenizer_config.json`. */
  tokenizer: {
    added_tokens?: { id: number; content: string; special?: boolean }[];
    normalizer?: object | null;
  };
  tokenizerConfig: object;
  maxTokens: number;
  pooling: Pooling;
  prefixes: Record<Role, string>;
  /** Whether pooling starts after the prefix. */
  skipsPrefix?: true;
  /** The width of the token table, if that is kept apart from the graph. */
  rowWidth?: number;
  /** What the build got for the known inputs. A device that disagrees is not used. */
  known?: number[];
}

/** How the tokens' vectors become the text's: their mean, or the first one's. */
export const POOLINGS = ["mean", "cls"] as const;
export type Pooling = (typeof POOLINGS)[number];

export type ModelKind = "embedder" | "reranker";
export type Role = "query" | "passage";

/** Blobs, since they pass between workers without being copied. */
export interface ModelFiles {
  card: Blob;
  onnx: Blob;
  /** Parts of the token table, by number. */
  rows?: ReadonlyMap<number, Blob>;
  /** ONNX Runtime's WebAssembly, unless the worker has a runtime of its own. */
  runtime?: Blob;
}
