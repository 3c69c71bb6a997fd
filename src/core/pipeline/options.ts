import type { Metadata } from "../documents/metadata.ts";
import { checkedSelection, type Filter, type Sort } from "../engine/filter.ts";
import { STAGES, type Stage } from "../engine/results.ts";
import { check } from "../errors.ts";
import { DEFAULT_K } from "../ranking/fusion.ts";
import { FUSION_METHODS, type Fusion, type FusionMethod, fusionBy } from "../ranking/methods.ts";

/** A caller's own embedding model. */
export interface Embedder {
  /** Names the vectors. When it changes, a collection embeds its text again. */
  id: string;
  embed(texts: string[], role: "query" | "passage"): Promise<ArrayLike<number>[]>;
}

/** A caller's own source of candidates. */
export interface Retriever {
  name: string;
  /** Documents' ids, best first. Those that are unknown or filtered out are dropped. */
  retrieve(
    query: string,
    options: { limit: number; signal?: AbortSignal },
  ): Promise<{ id: string; score: number }[]>;
}

/** A caller's own reranker. */
export interface Reranker {
  /** A score for each passage; higher is better. */
  score(query: string, passages: string[], options: { signal?: AbortSignal }): Promise<ArrayLike<number>>;
}

/** How results are ranked. Given at opening, and overridden by each search. */
export interface PipelineOptions {
  /** `classic` is the textbook pipeline: RRF with k = 60 and equal weights, then 50 whole chunks in the reranker's order. */
  preset?: "default" | "classic";
  /** Both built-in ones by default. */
  retrievers?: readonly ("keyword" | "meaning" | Retriever)[];
  /** `rrf` by default. */
  fusion?: FusionMethod | Fusion;
  /** The `k` of `rrf`. 10 by default. */
  k?: number;
  /** Meaning's share of the weight, from 0 to 1; keywords get the rest. By default the query's shape sets it. */
  alpha?: number;
  /** By a list's name. These win over `alpha`. */
  weights?: Readonly<Record<string, number>>;
  /** How many pages each retriever brings. 100 by default. */
  candidates?: number;
  /** Whether a page with a rare identifier of the query, or with the query as its title, stays on top. */
  holdExact?: boolean;
  /** Whether a page is left out that has none of the query's words and is only faintly near it. */
  dropFaint?: boolean;
  /** How many chunks are reranked, up to 100. 30 by default. */
  rerankDepth?: number;
  /** What the reranker reads of each. `windows` by default. */
  rerankPassages?: "windows" | "chunks";
  /** Whether its order is fused with the other lists, as by default, or replaces theirs. */
  rerankOrder?: "fuse" | "replace";
  reranker?: Reranker;
}

export interface QueryOptions<Meta = Metadata> extends PipelineOptions {
  /** The most hits or passages to return. 10 by default. */
  limit?: number;
  /** The stage to load and reach. By default, the best one that needs no model to load. */
  upTo?: Stage;
  filter?: Filter<Meta>;
  /** Searches for the words as typed, without completing or correcting any. */
  verbatim?: boolean;
  /** On a site, the languages to search. By default that of the page being read, and all if it has nothing. */
  languages?: readonly string[] | "all";
  /** The query's embedding, if the caller has it. */
  vector?: ArrayLike<number>;
  signal?: AbortSignal;
}

export interface SearchOptions<Meta = Metadata> extends QueryOptions<Meta> {
  /** The most sections of a hit. By default up to three; on a site, of those that come with the best one's download. */
  sections?: number;
  /** Orders the hits by metadata rather than by relevance. */
  sort?: Sort<Meta>;
  /** The keys of metadata to count the matches by. */
  facets?: readonly (keyof Meta & string)[];
  /** Gives each hit its rank and score in each list and after each stage. */
  explain?: boolean;
}

export interface ContextOptions<Meta = Metadata> extends QueryOptions<Meta> {
  /** The most that the whole `text` may count. 2,000 by default. */
  maxTokens?: number;
  /** The language model's own count. By default, an estimate. */
  countTokens?(text: string): number;
}

export const DEFAULTS = {
  limit: 10,
  retrievers: ["keyword", "meaning"],
  fusion: "rrf",
  k: DEFAULT_K,
  candidates: 100,
  holdExact: true,
  dropFaint: true,
  rerankDepth: 30,
  rerankPassages: "windows",
  rerankOrder: "fuse",
} satisfies QueryOptions;

const PRESETS: Record<NonNullable<PipelineOptions["preset"]>, PipelineOptions> = {
  default: {},
  classic: {
    k: 60,
    alpha: 0.5,
    holdExact: false,
    dropFaint: false,
    rerankDepth: 50,
    rerankPassages: "chunks",
    rerankOrder: "replace",
  },
};

const MAX_RERANK_DEPTH = 100;

type AllOptions = SearchOptions & ContextOptions;
export type Settings = AllOptions & Required<Pick<AllOptions, keyof typeof DEFAULTS>> & { fusion: Fusion };

/** The defaults, under the preset, under the options of opening, under those of the call. */
export function settle(opened: PipelineOptions, called: AllOptions): Settings {
  const given: AllOptions = Object.fromEntries(
    [opened, called].flatMap(Object.entries).filter(([, value]) => value !== undefined),
  );
  const optional = <Value>(
    name: string,
    value: Value | undefined,
    isFine: (value: Value) => boolean,
    expected: string,
  ) => check(name, value, value === undefined || isFine(value), expected);
  const oneOf = (name: string, value: unknown, choices: readonly unknown[]) =>
    optional(name, value, (value) => choices.includes(value), `one of ${choices.join(", ")}`);
  const upTo = (max: number) => (value: number) => typeof value === "number" && value >= 0 && value <= max;

  const {
    preset,
    limit,
    sections,
    candidates,
    maxTokens,
    rerankDepth,
    retrievers,
    fusion,
    k,
    alpha,
    weights = {},
  } = given;
  oneOf("preset", preset, Object.keys(PRESETS));
  oneOf("upTo", given.upTo, STAGES);
  oneOf("rerankPassages", given.rerankPassages, ["windows", "chunks"]);
  oneOf("rerankOrder", given.rerankOrder, ["fuse", "replace"]);
  if (typeof fusion !== "function") oneOf("fusion", fusion, FUSION_METHODS);
  for (const [name, count] of Object.entries({ limit, sections, candidates, maxTokens, rerankDepth })) {
    optional(
      name,
      count,
      (count) => count === Infinity || (Number.isInteger(count) && count > 0),
      "a whole number from 1 up",
    );
  }
  optional("rerankDepth", rerankDepth, upTo(MAX_RERANK_DEPTH), `at most ${MAX_RERANK_DEPTH}`);
  optional("alpha", alpha, upTo(1), "a number from 0 to 1");
  for (const [name, value] of [
    ["k", k] as const,
    ...Object.entries(weights).map(([list, weight]) => [`weights.${list}`, weight] as const),
  ]) {
    optional(name, value, upTo(Number.MAX_VALUE), "a number from 0 up");
  }
  const isTags = (all: unknown) => Array.isArray(all) && all.every((tag) => typeof tag === "string");
  optional(
    "languages",
    given.languages,
    (all) => all === "all" || isTags(all),
    '"all" or a list of language tags',
  );
  const isRetriever = (each: unknown) =>
    each === "keyword" || each === "meaning" || typeof (each as Retriever)?.retrieve === "function";
  optional(
    "retrievers",
    retrievers,
    (all) => Array.isArray(all) && all.length > 0 && all.every(isRetriever),
    'a list of "keyword", "meaning" or retrievers',
  );

  const settings = { ...DEFAULTS, ...PRESETS[preset ?? "default"], ...given, ...checkedSelection(given) };
  return {
    ...settings,
    fusion: typeof settings.fusion === "function" ? settings.fusion : fusionBy(settings.fusion, settings.k),
  };
}

export function usesMeaning({ retrievers, weights, alpha }: Settings): boolean {
  return retrievers.includes("meaning") && (weights?.meaning ?? alpha) !== 0;
}
