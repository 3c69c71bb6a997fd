import { checkFields, numberThat, oneOf, type Rule, rule, wholeNumber } from "../checks.ts";
import type { Metadata } from "../documents/metadata.ts";
import { checkedMetadataOptions, type Filter, type Sort } from "../engine/filter.ts";
import { STAGES, type Stage } from "../engine/results.ts";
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

const count = wholeNumber(1);
const weight = numberThat("a number from 0 up", (value) => value >= 0 && value < Infinity);
const isRetriever = (each: unknown) =>
  each === "keyword" || each === "meaning" || typeof (each as Retriever)?.retrieve === "function";

const RULES: { [Name in keyof AllOptions]?: Rule } = {
  preset: oneOf(Object.keys(PRESETS)),
  upTo: oneOf(STAGES),
  rerankPassages: oneOf(["windows", "chunks"]),
  rerankOrder: oneOf(["fuse", "replace"]),
  fusion: (name, value) => typeof value === "function" || oneOf(FUSION_METHODS)(name, value),
  limit: count,
  sections: count,
  candidates: count,
  maxTokens: count,
  rerankDepth(name, value) {
    count(name, value);
    numberThat(`at most ${MAX_RERANK_DEPTH}`, (depth) => depth <= MAX_RERANK_DEPTH)(name, value);
  },
  alpha: numberThat("a number from 0 to 1", (value) => value >= 0 && value <= 1),
  k: weight,
  weights(name, weights) {
    for (const [list, value] of Object.entries(weights as object))
      if (value !== undefined) weight(`${name}.${list}`, value);
  },
  languages: rule(
    '"all" or a list of language tags',
    (all) => all === "all" || (Array.isArray(all) && all.every((tag) => typeof tag === "string")),
  ),
  retrievers: rule(
    'a list of "keyword", "meaning" or retrievers',
    (all) => Array.isArray(all) && all.length > 0 && all.every(isRetriever),
  ),
};

/** The defaults, under the preset, under the options of opening, under those of the call. */
export function settle(opened: PipelineOptions, called: AllOptions): Settings {
  const given: AllOptions = Object.fromEntries(
    [opened, called].flatMap(Object.entries).filter(([, value]) => value !== undefined),
  );
  checkFields(given, RULES);
  const settings = {
    ...DEFAULTS,
    ...PRESETS[given.preset ?? "default"],
    ...given,
    ...checkedMetadataOptions(given),
  };
  return {
    ...settings,
    fusion: typeof settings.fusion === "function" ? settings.fusion : fusionBy(settings.fusion, settings.k),
  };
}

export function usesMeaning({ retrievers, weights, alpha }: Settings): boolean {
  return retrievers.includes("meaning") && (weights?.meaning ?? alpha) !== 0;
}
