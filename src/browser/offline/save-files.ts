/** Offline copies in Cache Storage, of a site's bundle and of the viewer's downloads. */
import { InklingError, messageOf } from "../../core/errors.ts";
import type { LoadOptions } from "../../core/inference/options.ts";
import { distribute } from "../../core/util/distribute.ts";
import { memoize } from "../../core/util/memoize.ts";
import { fetchFile } from "../storage/http.ts";

const CONCURRENCY = 12;

export interface FileToSave {
  url: string;
  /** Its share of the progress. */
  bytes: number;
  /** Tells the file from a cut download, or from a host's error page. */
  isIntact(content: Uint8Array<ArrayBuffer>): Promise<boolean>;
}

type CacheOf = (file: FileToSave) => string;

export interface SaveOptions {
  onProgress?: LoadOptions["onProgress"];
  /** Stops the saving. What has arrived is kept, and the next call goes on from there. */
  signal?: AbortSignal;
  /** Where the files come from, if not from the network. */
  fetch?(url: string, init: RequestInit): Promise<Response>;
}

/** Resolves once the cache of this name holds an intact copy of every file. It fetches only those that it lacks. */
export function saveFiles(
  cacheName: string,
  files: readonly FileToSave[],
  options: SaveOptions = {},
): Promise<void> {
  return saveInto(() => cacheName, files, options);
}

/** The same, into the cache that `cacheOf` names for each file. */
export async function saveInto(
  cacheOf: CacheOf,
  files: readonly FileToSave[],
  options: SaveOptions,
): Promise<void> {
  const totalBytes = Math.round(files.reduce((sum, { bytes }) => sum + bytes, 0));
  let loaded = 0;
  const open = memoize((name: string) => storing(() => caches.open(name)));
  await distribute(CONCURRENCY, files, async (file) => {
    options.signal?.throwIfAborted();
    const cache = await open(cacheOf(file));
    const kept = await cache.match(file.url).catch(() => undefined);
    if (!kept || !(await holds(kept, file))) {
      // Else a service worker might answer the download with the damaged copy.
      if (kept) await storing(() => cache.delete(file.url));
      const response = await download(file, options).catch(() => download(file, options));
      await storing(() => cache.put(file.url, response));
    }
    loaded += file.bytes;
    options.onProgress?.({ loadedBytes: Math.round(loaded), totalBytes });
  });
}

/** Whether storage holds an intact copy of every file. It reads them all, and deletes any that is damaged. */
export function areSaved(cacheOf: CacheOf, files: readonly FileToSave[]): Promise<boolean> {
  const fetch = () => Promise.reject(new InklingError("blob-missing", "It is not saved."));
  return saveInto(cacheOf, files, { fetch }).then(
    () => true,
    () => false,
  );
}

/** The first 16 hex digits of the SHA-256. */
export async function hashOf(content: BufferSource): Promise<string> {
  const digest = new DataView(await crypto.subtle.digest("SHA-256", content));
  return digest.getBigUint64(0).toString(16).padStart(16, "0");
}

async function holds(kept: Response, { isIntact }: FileToSave): Promise<boolean> {
  const content = await kept.arrayBuffer().catch(() => undefined);
  return !!content && isIntact(new Uint8Array(content));
}

async function download({ url, isIntact }: FileToSave, { signal, fetch }: SaveOptions): Promise<Response> {
  // Around the HTTP cache, which may hold a bad answer, and need not hold a second copy.
  const { bytes, type } = await fetchFile(url, { cache: "no-store", signal }, fetch);
  if (!(await isIntact(bytes))) throw new InklingError("blob-corrupt", `${url} is damaged.`);
  // Without the host's other headers: a stored `Vary` would keep some requests from matching.
  return new Response(bytes, { headers: { "content-type": type ?? "application/octet-stream" } });
}

async function storing<Value>(use: () => Promise<Value>): Promise<Value> {
  if (!globalThis.caches)
    throw new InklingError("storage", "This browser keeps no offline copies here. They need HTTPS.");
  try {
    return await use();
  } catch (error) {
    if ((error as Error).name === "QuotaExceededError")
      throw new InklingError("quota", "There is not enough room in this browser's storage.");
    throw new InklingError("storage", `This browser refused to store a file: ${messageOf(error)}`, {
      cause: error,
    });
  }
}
