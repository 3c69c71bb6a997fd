/** `inkling-search/node`: what the command does, as functions. */
export type { Config } from "../config/config.ts";
export { type ErrorCode, InklingError } from "../errors.ts";
export type { Reporter } from "../indexer/reporter.ts";
export { openSiteFolder as openSite } from "../site/in-node.ts";
export { indexSite } from "./index-site.ts";
export type { IndexOptions, IndexResult, ModelOptions, SitePage, SiteRecord } from "./options.ts";
export { writeModels } from "./write-models.ts";
