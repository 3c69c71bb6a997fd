export { type Collection, type CollectionOptions, openCollection } from "./collection/collection.ts";
export type { CollectionDocument, ListedDocument, StoredDocument } from "./collection/document.ts";
export type { CollectionEvents } from "./collection/events.ts";
export type { ListOptions } from "./collection/storage/reader.ts";
export type { Config } from "./config/config.ts";
export type { Metadata } from "./documents/metadata.ts";
export { type ErrorCode, InklingError } from "./errors.ts";
export type { LoadOptions } from "./models/options.ts";
export { forgetBundle, isBundleSaved, type SaveBundleOptions, saveBundle } from "./offline/save-bundle.ts";
export { type FileToSave, type SaveOptions, saveFiles } from "./offline/save-files.ts";
export type { Fusion } from "./ranking/methods.ts";
export { type RrfOptions, reciprocalRankFusion } from "./ranking/rrf.ts";
export type { Context, Passage } from "./search/answer-context.ts";
export type { Facets, Filter, Sort } from "./search/filter.ts";
export type {
  ContextOptions,
  Embedder,
  PipelineOptions,
  Reranker,
  Retriever,
  SearchOptions,
} from "./search/options.ts";
export { DEFAULTS as SEARCH_DEFAULTS } from "./search/options.ts";
export type { Excerpt, Explanation, Hit, HitSection, Results, Stage } from "./search/results.ts";
export { STAGES } from "./search/results.ts";
export { openSite, type SiteOptions } from "./site/in-browser.ts";
export type { Site } from "./site/site.ts";
export type { Device } from "./store/manifest.ts";
