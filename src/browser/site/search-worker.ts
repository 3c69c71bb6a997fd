import { allAssets, type Manifest } from "../../core/format/manifest.ts";
import { SiteEngines } from "../../core/site/site-engines.ts";
import { type BundleStore, openBundleStore } from "../storage/bundle-store.ts";

/** What the search worker offers the main thread. The stores open while the manifests are still on their way. */
export class SearchWorker extends SiteEngines {
  private stores: BundleStore[] = [];
  private manifests: readonly Manifest[] = [];

  openStores(bundleUrls: readonly string[], keep: boolean): void {
    this.stores = bundleUrls.map((url) => openBundleStore(url, keep));
  }

  /** `roots` are the addresses of the bundles' sites. */
  openIndexes(manifests: readonly Manifest[], roots: readonly string[]): void {
    this.manifests = manifests;
    this.open(
      this.stores.map((store, at) => {
        store.follow(manifests[at]!);
        // A failed import is remembered by its address.
        let tries = 0;
        return {
          manifest: manifests[at]!,
          read: store.read,
          resolve: (url) => new URL(url, roots[at]).href,
          rules: (script) =>
            import(/* @vite-ignore */ `${store.url}${script}${tries ? `?${tries}` : ""}`).catch((error) => {
              tries++;
              throw error;
            }),
        };
      }),
    );
  }

  /** A model's part, from the first bundle that has it. */
  async blob(name: string): Promise<Blob> {
    const at = this.manifests.findIndex((manifest) =>
      allAssets(manifest).some(({ folder }) => name.startsWith(folder)),
    );
    return new Blob([await this.stores[at]!.read(name)]);
  }

  fetchedBytes(): number {
    return this.stores.reduce((sum, store) => sum + store.fetchedBytes(), 0);
  }
}
