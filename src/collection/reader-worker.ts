import { type CachedStore, openCachedStore } from "../store/cached-http.ts";
import { foldersOf, type Manifest } from "../store/manifest.ts";
import { Reader } from "./storage/reader.ts";

/** What a collection's reading worker offers the main thread: the collection, and the files of its models. */
export class ReaderWorker extends Reader {
  private readonly stores = new Map<string, CachedStore>();

  async manifest(url: string): Promise<Manifest> {
    const manifest = await this.store(url).manifest();
    this.store(url).keepOnly(foldersOf(manifest));
    return manifest;
  }

  async blob(url: string, name: string): Promise<Blob> {
    return new Blob([await this.store(url).read(name)]);
  }

  private store(url: string): CachedStore {
    if (!this.stores.has(url)) this.stores.set(url, openCachedStore(url));
    return this.stores.get(url)!;
  }
}
