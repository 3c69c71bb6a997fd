/** `inkling-search/internal`: the little that `ui` needs beyond the public API. It is not published. */
export { Addresses } from "../core/documents/addresses.ts";
export { type Scalar, valuesOf } from "../core/documents/metadata.ts";
export type { Span } from "../core/engine/results.ts";
export { messageOf } from "../core/errors.ts";
export * from "../core/format/catalog.ts";
export type { Progress } from "../core/inference/options.ts";
export { attempt } from "../core/util/attempt.ts";
export { lazy } from "../core/util/memoize.ts";
export { plural } from "../core/util/plural.ts";
export { loadScript } from "./disk/load-script.ts";
export { openSite as openDiskSite } from "./disk/open-site.ts";
export { forgetCrashes } from "./models/crash-guard.ts";
export { areSaved, hashOf } from "./offline/save-files.ts";
export { type Preloaded, preload } from "./site/preload.ts";
export { folderUrl } from "./storage/folder-url.ts";
export { stored } from "./storage/local-value.ts";
export { withLock } from "./storage/lock.ts";
export { refreshScripts, SCRIPTS } from "./workers/refresh-scripts.ts";
