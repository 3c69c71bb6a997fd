import { Engine } from "../search/engine.ts";
import { type CachedStore, openCachedStore } from "../store/cached-http.ts";
import { foldersOf, type Manifest } from "../store/manifest.ts";

/** What the search worker offers the main thread. The store opens while the manifest is still on its way. */
export class SearchWorker {
  engine!: Engine;
  private store!: CachedStore;

  openStore(bundleUrl: string): void {
    this.store = openCachedStore(bundleUrl);
  }

  openIndex(manifest: Manifest): void {
    this.engine = new Engine(manifest.indexes[0]!, this.store.read);
    this.store.keepOnly(foldersOf(manifest));
  }
}
