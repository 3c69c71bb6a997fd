/** Where a browser gets and keeps bytes: HTTP, IndexedDB as its cache, and `localStorage`. */
import type { ReadBlob } from "../../core/format/blobs.ts";
import { allAssets, foldersOf, type Manifest } from "../../core/format/manifest.ts";
import { type CachedStore, openCachedStore } from "./cached-http.ts";

const MODELS = "models/";

/** A bundle on a host, with its models wherever its manifest says that they are. */
export interface BundleStore extends Pick<CachedStore, "read" | "manifest" | "fetchedBytes"> {
  url: string;
  /** Moves on to this build, and forgets the blobs of others. */
  follow(manifest: Manifest): void;
}

/** With `keep`, blobs stay in IndexedDB. Shared models stay under their own address, so that all bundles find them. */
export function openBundleStore(url: string, keep: boolean): BundleStore {
  const own = openCachedStore(url, keep);
  let shared: CachedStore | undefined;
  const read: ReadBlob = (name) =>
    shared && name.startsWith(MODELS) ? shared.read(name.slice(MODELS.length)) : own.read(name);
  return {
    url,
    read,
    manifest: own.manifest,
    fetchedBytes: () => own.fetchedBytes() + (shared?.fetchedBytes() ?? 0),
    follow(manifest) {
      const { sharedModels } = manifest;
      shared =
        sharedModels === undefined ? undefined : openCachedStore(new URL(sharedModels, url).href, keep);
      own.keepOnly(foldersOf(manifest));
      shared?.keepOnly(new Set(allAssets(manifest).map(({ folder }) => folder.slice(MODELS.length))), url);
    },
  };
}
