import { InklingError, type SaveOptions, saveFiles } from "inkling-search";
import { type Download, RECORD_PATH, type StoredFile, storageName } from "../../../core/format/catalog.ts";
import { hashOf, unpackJson, VIEWER_URL } from "./stored-files.ts";

const PREFIX = storageName(VIEWER_URL, "");

/**
 * The offline copy of one download, in a cache of its own. A new version's files go in beside the old, and replacing
 * the record is the one step that changes which version is used.
 */
export class Copy {
  private readonly cacheName: string;

  constructor(readonly key: string) {
    this.cacheName = PREFIX + key;
  }

  /** Also those that were begun and not finished. */
  static async all(): Promise<Copy[]> {
    const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
    return names.map((name) => new Copy(name.slice(PREFIX.length)));
  }

  /** The version that was saved whole. */
  async record(): Promise<Download | undefined> {
    const record = await this.read(RECORD_PATH);
    return record && JSON.parse(await record.text());
  }

  async read(path: string): Promise<Blob | undefined> {
    return (await caches.match(VIEWER_URL + path, { cacheName: this.cacheName }))?.blob();
  }

  async files({ inventory }: Download): Promise<StoredFile[]> {
    return [inventory, ...(await unpackJson<StoredFile[]>((await this.read(inventory.path))!))];
  }

  async save(download: Download, options: SaveOptions): Promise<void> {
    await this.fill(download, options);
    await (await caches.open(this.cacheName)).put(VIEWER_URL + RECORD_PATH, Response.json(download));
  }

  /** Reads and hashes every file. */
  isWhole(download: Download): Promise<boolean> {
    const fetch = () => Promise.reject(new InklingError("blob-missing", "It is not saved."));
    return this.fill(download, { fetch }).then(
      () => true,
      () => false,
    );
  }

  /** Deletes what the saved version does not need, other than in these folders. */
  async prune(spared: readonly string[]): Promise<void> {
    const record = await this.record();
    if (!record) return this.remove();
    const needed = new Set([RECORD_PATH, ...(await this.files(record)).map(({ path }) => path)]);
    const cache = await caches.open(this.cacheName);
    for (const request of await cache.keys()) {
      const path = request.url.slice(VIEWER_URL.length);
      if (!needed.has(path) && !spared.some((folder) => path.startsWith(folder))) await cache.delete(request);
    }
  }

  async remove(): Promise<void> {
    await caches.delete(this.cacheName);
  }

  private async fill(download: Download, options: SaveOptions): Promise<void> {
    const toSave = ({ path, bytes, hash }: StoredFile) => ({
      url: VIEWER_URL + path,
      bytes,
      isIntact: async (content: BufferSource) => (await hashOf(content)) === hash,
    });
    await saveFiles(this.cacheName, [toSave(download.inventory)], { ...options, onProgress: undefined });
    await saveFiles(this.cacheName, (await this.files(download)).map(toSave), options);
  }
}
