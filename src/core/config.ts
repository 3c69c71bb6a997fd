import type { LinkStyle } from "./documents/addresses.ts";
import type { KeptKind } from "./documents/document.ts";
import type { Pooling } from "./inference/card.ts";

/** A week, in seconds. */
export const MAX_TIME_BUDGET = 604_800;

/** What `inkling.config.ts` exports by default: the options of `inkling index`. Paths on disk start at the file. */
export interface Config {
  /** The folder of built HTML. */
  site?: string;
  /** Where to write the bundle. `<site>/inkling` by default. */
  output?: string;
  /** Which files are pages. */
  glob?: string;
  /** Patterns of pages and folders to leave out. */
  exclude?: string[];
  /** A selector: index only these elements, and only the pages that have one. */
  content?: string;
  /** A selector: leave these elements out. */
  skip?: string;
  /** The kinds of page to keep that would be dropped, and `hidden` for text that no reader sees. */
  keep?: KeptKind[];
  /** Names each dropped page, with the reason. */
  listDropped?: boolean;
  /** How to link to `guide/index.html`: `/guide/` (`slash`), `/guide` (`bare`) or in full (`file`). By default, as the site does. */
  linkStyle?: LinkStyle;
  /** Each version's folder in the site, or folders, by its name. By default they are detected; `false` is none. */
  versions?: Record<string, string | string[]> | boolean;
  /** Groups of words or phrases that mean the same. */
  synonyms?: string[][];
  /** By a pattern of paths: above 1 to rank higher, below 1 to rank lower. */
  boosts?: Record<string, number>;
  /** By a query: the paths of the pages that come first for it, in this order. */
  pins?: Record<string, string | string[]>;
  /** Skips meaning and the models. */
  keywordOnly?: boolean;
  /** Also writes what pages need to search when they are opened from disk, over `file://`. */
  fromDisk?: boolean;
  /** In seconds. Past it the build ships keyword search, and the next one goes on from the cache. */
  timeBudget?: number;
  /** A language tag, such as `en` or `pt-BR`. */
  language?: string;
  /** A folder, or `owner/name[@revision]` on the Hugging Face hub. */
  embedder?: string;
  /** The same, or `false` for no `rerank` stage. */
  reranker?: string | false;
  /** What the embedder expects before a query. */
  queryPrefix?: string;
  /** What it expects before a passage. */
  passagePrefix?: string;
  /** How it makes one vector of its tokens': by their `mean`, or the first (`cls`). By default, as its files say. */
  pooling?: Pooling;
  /** Where models and vectors are kept between builds. */
  cache?: string;
  /** A folder for the models that several bundles share, and its address from the bundle. */
  sharedModels?: { folder: string; url: string };
}

/** What chooses the models, and where they are kept. */
export type ModelConfig = Pick<
  Config,
  | "language"
  | "embedder"
  | "reranker"
  | "queryPrefix"
  | "passagePrefix"
  | "pooling"
  | "cache"
  | "sharedModels"
>;
