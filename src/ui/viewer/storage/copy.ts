import { type FileToSave, type SaveOptions, saveFiles } from "inkling-search";
import {
  areSaved,
  type Download,
  hashOf,
  RECORD_PATH,
  type StoredFile,
  storageName,
} from "inkling-search/internal";
import { unpack, unpackJson, VIEWER_URL } from "./stored-files.ts";

const PREFIX = storageName(VIEWER_URL, "");

export interface Saved extends Download {
  /** Whether it came from a file, and was not the version that the host offered then. */
  isImported?: boolean;
}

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
  async record(): Promise<Saved | undefined> {
    const record = await this.read(RECORD_PATH);
    return record && JSON.parse(await record.text());
  }

  async read(path: string): Promise<Blob | undefined> {
    return (await caches.match(VIEWER_URL + path, { cacheName: this.cacheName }))?.blob();
  }

  async files({ inventory }: Download): Promise<StoredFile[]> {
    return [inventory, ...(await unpackJson<StoredFile[]>((await this.read(inventory.path))!))];
  }

  /** Those that it has files in. */
  async folders(): Promise<string[]> {
    const requests = await (await caches.open(this.cacheName)).keys();
    return [...new Set(requests.map(({ url }) => url.slice(VIEWER_URL.length, url.lastIndexOf("/"))))];
  }

  async save(download: Saved, options: SaveOptions): Promise<void> {
    // An export is not trusted, so its documents must have the very hashes that name them.
    const checked = (file: StoredFile) => toSave(options.fetch ? { ...file, unpackedHash: undefined } : file);
    await saveFiles(this.cacheName, [checked(download.inventory)], { ...options, onProgress: undefined });
    await saveFiles(this.cacheName, (await this.files(download)).map(checked), options);
    await (await caches.open(this.cacheName)).put(
      VIEWER_URL + RECORD_PATH,
      new Response(JSON.stringify(download)),
    );
  }

  /** Reads and hashes every file. */
  async isWhole(download: Download): Promise<boolean> {
    const hasInventory = await areSaved(() => this.cacheName, [toSave(download.inventory)]);
    const files = hasInventory && (await this.files(download).catch(() => undefined));
    return !!files && areSaved(() => this.cacheName, files.map(toSave));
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
}

function toSave({ path, bytes, hash, unpackedHash }: StoredFile): FileToSave {
  const isRepacked = (content: BufferSource) =>
    unpack(new Blob([content])).then(
      async (unpacked) => (await hashOf(await unpacked.arrayBuffer())) === unpackedHash,
      () => false,
    );
  return {
    url: VIEWER_URL + path,
    bytes,
    isIntact: async (content) => (await hashOf(content)) === hash || isRepacked(content),
  };
}
