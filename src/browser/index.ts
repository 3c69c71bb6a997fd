/** `inkling-search`: the library for pages. `browser` is all that needs a page or a web worker. */
export type { Config } from "../core/config.ts";
export type { Metadata } from "../core/documents/metadata.ts";
export type { Facets, Filter, Sort } from "../core/engine/filter.ts";
export type { Excerpt, Explanation, Hit, HitSection, Results, Stage } from "../core/engine/results.ts";
export { STAGES } from "../core/engine/results.ts";
export { type ErrorCode, InklingError } from "../core/errors.ts";
export type { Device } from "../core/format/manifest.ts";
export type { LoadOptions } from "../core/inference/options.ts";
export type { Context, Passage } from "../core/pipeline/answer-context.ts";
export type {
  ContextOptions,
  Embedder,
  PipelineOptions,
  Reranker,
  Retriever,
  SearchOptions,
} from "../core/pipeline/options.ts";
export { DEFAULTS as SEARCH_DEFAULTS } from "../core/pipeline/options.ts";
export type { Fusion } from "../core/ranking/methods.ts";
export { type RrfOptions, reciprocalRankFusion } from "../core/ranking/rrf.ts";
export type { Site } from "../core/site/site.ts";
export { type Collection, type CollectionOptions, openCollection } from "./collection/collection.ts";
export type { CollectionDocument, ListedDocument, StoredDocument } from "./collection/document.ts";
export type { CollectionEvents } from "./collection/events.ts";
export type { ListOptions } from "./collection/storage/reader.ts";
export { forgetBundle, isBundleSaved, type SaveBundleOptions, saveBundle } from "./offline/save-bundle.ts";
export { type FileToSave, type SaveOptions, saveFiles } from "./offline/save-files.ts";
export { openSite, type SiteOptions } from "./site/open-site.ts";
