import type { Manifest } from "../../core/format/manifest.ts";
import { type BundleStore, openBundleStore } from "../storage/bundle-store.ts";
import { Reader } from "./storage/reader.ts";

/** Where a collection's models are, and whether to keep them in IndexedDB. */
export interface ModelsPlace {
  url: string;
  keep: boolean;
}

/** What a collection's reading worker offers the main thread: the collection, and the files of its models. */
export class ReaderWorker extends Reader {
  private store: BundleStore | undefined;
  private followed: Manifest | undefined;

  async manifest({ url, keep }: ModelsPlace): Promise<Manifest> {
    this.store ??= openBundleStore(url, keep);
    this.followed = await this.store.manifest();
    this.store.follow(this.followed);
    return this.followed;
  }

  async blob(place: ModelsPlace, name: string): Promise<Blob> {
    // This worker may have replaced the one that read the manifest.
    if (!this.followed) await this.manifest(place);
    return new Blob([await this.store!.read(name)]);
  }
}
