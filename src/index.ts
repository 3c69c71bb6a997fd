export { type ErrorCode, InklingError } from "./errors.ts";
export { type RrfOptions, reciprocalRankFusion } from "./ranking/rrf.ts";
export type { Excerpt, Hit, HitSection, Results, SearchOptions, Stage } from "./search/results.ts";
export { openSite, type SiteOptions } from "./site/in-browser.ts";
export type { LoadOptions, Site } from "./site/site.ts";
export type { Device } from "./store/manifest.ts";
