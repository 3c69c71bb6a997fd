import type { Engine } from "../search/engine.ts";
import { type CachedStore, openCachedStore } from "../store/cached-http.ts";
import { foldersOf, type Manifest, siteIndexOf } from "../store/manifest.ts";
import { siteEngine } from "./site-engine.ts";

/** What the search worker offers the main thread. The store opens while the manifest is still on its way. */
export class SearchWorker {
  engine!: Engine;
  private store!: CachedStore;

  openStore(bundleUrl: string): void {
    this.store = openCachedStore(bundleUrl);
  }

  openIndex(manifest: Manifest): void {
    this.engine = siteEngine(siteIndexOf(manifest), this.store.read);
    this.store.keepOnly(foldersOf(manifest));
  }

  async blob(name: string): Promise<Blob> {
    return new Blob([await this.store.read(name)]);
  }
}
