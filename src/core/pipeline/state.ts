/** What the stages of one query read, and what they leave for its answer. */
import type { EngineCalls, KeywordAnswer } from "../engine/engine.ts";
import type { Outcome, Stage } from "../engine/results.ts";
import type { Scope } from "../engine/scope.ts";
import type { List } from "../ranking/fusion.ts";
import type { Ranking } from "../ranking/pages.ts";
import type { Vector } from "../vectors/vectors.ts";
import type { Settings } from "./options.ts";

/** One unchanging state of a site or collection, and its models, for one query. They stop when that is aborted. */
export interface Sources {
  engine: EngineCalls;
  /** Whether there is a word table. A collection has none, and so no `instant` stage. */
  hasInstant: boolean;
  /** Tells a collection's states apart. */
  version?: number;
  unembedded?: number;
  /** Rejects, with the reason, if the stage's data or model cannot be had. */
  prepare(stage: Exclude<Stage, "keyword">, needsModel: boolean): Promise<void>;
  /** Whether `embed` would start at once, on a model of our own. */
  isEmbedderLoaded: boolean;
  /** A vector for each index, or one for all. */
  embed(query: string): Promise<(Vector | undefined)[]>;
  /** The cosine that the embedder gives to unrelated texts, unless it is the caller's own. */
  unrelated(): number | undefined;
  rerank(query: string, passages: string[]): Promise<number[]>;
  /** Whether the reranker reads this chunk's language. By default it does. */
  canRerank?(chunk: number): boolean;
  /** Those that are searched, on a site that has several. */
  languages?: string[];
  /** What to ask if these have nothing. */
  wider?: Sources;
  /** Why the model stages may not run, though they exist. */
  refusal?: Outcome["shortfall"];
}

/** A query that has been read and looked up by keyword. */
export interface QueryState extends KeywordAnswer {
  sources: Sources;
  settings: Settings;
  /** As typed, up to the longest that is searched. */
  text: string;
  scope: Scope;
  /** The lists of the caller's own retrievers. */
  custom: List[];
  /** The vectors of `text`, if the model was asked for them ahead of its stage. */
  embeddings?: ReturnType<Sources["embed"]>;
}

/** What one stage found. */
export interface StageResult {
  stage: Stage;
  lists: List[];
  isDistant: boolean;
  /** The lists as one order. */
  pages(limit?: number): Ranking;
}

/** Makes an answer of the last of the stages that have run. */
export type Answerer<Answer> = (state: QueryState, stages: readonly StageResult[]) => Promise<Answer>;
