/** `inkling-search/node/internal`: what `integrations` need beyond the public API. It is not published. */
export { messageOf } from "../core/errors.ts";
export { BUNDLE_FOLDER, MANIFEST_FILE } from "../core/format/manifest.ts";
export { listOf } from "./indexer/list-of.ts";
export { DEFAULT_GLOB } from "./indexer/pages/sources.ts";
export { packageFile } from "./io/package-files.ts";
export { listSite, pathInside, siteRoot, targetOf } from "./io/site-files.ts";
export { staticHost } from "./io/static-host.ts";
export { readHtml } from "./io/text-file.ts";
