/** `inkling-search/node`: what the command does, as functions. `node` is all that needs a disk or a process. */

export type { Config } from "../core/config.ts";
export { type ErrorCode, InklingError } from "../core/errors.ts";
export { indexSite } from "./indexer/index-site.ts";
export type { IndexOptions, IndexResult, ModelOptions, SitePage, SiteRecord } from "./indexer/options.ts";
export { writeModels } from "./indexer/write-models.ts";
export type { Reporter } from "./io/reporter.ts";
export { openSiteFolder as openSite } from "./open-site.ts";
