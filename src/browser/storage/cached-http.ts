import { codeOf } from "../../core/errors.ts";
import { type ReadBlob, unpack } from "../../core/format/blobs.ts";
import { MANIFEST_FILE, type Manifest } from "../../core/format/manifest.ts";
import type { Bytes } from "../../core/util/bytes.ts";
import { fetchBytes, fetchManifest } from "./http.ts";

const STORE = "blobs";
/** Where a folder that bundles share notes what each of them needs of it. */
const USERS = "users";
/** A database that is slower to open than the network is to answer is not waited for. */
const OPEN_TIMEOUT_MS = 300;

export interface CachedStore {
  read: ReadBlob;
  /** The manifest, or the last one seen if the network cannot be reached. */
  manifest(): Promise<Manifest>;
  /** Forgets every blob outside these folders. With a `user`, those that other users have asked for stay too. */
  keepOnly(folders: ReadonlySet<string>, user?: string): Promise<void>;
  fetchedBytes(): number;
}

/** Reads a bundle over HTTP and keeps its blobs in IndexedDB. Where that is unwanted, refused or full, it only reads. */
export function openCachedStore(bundleUrl: string, keep: boolean): CachedStore {
  let isEmpty = () => {};
  let fetchedBytes = 0;
  let opening: Promise<IDBDatabase> | undefined;
  let opened: IDBDatabase | undefined;
  // After an eviction, the next write opens it anew.
  const forget = () => {
    opened?.close();
    opening = opened = undefined;
  };
  const open = async () => {
    if (!keep) throw new Error("Nothing is to be kept.");
    const request = indexedDB.open(`inkling:${bundleUrl}`, 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore(STORE);
      isEmpty();
    };
    opened = await resultOf(request);
    opened.onversionchange = opened.onclose = forget;
    return opened;
  };
  const database = () => (opening ??= open());
  const worthReading = new Promise<unknown>((resolve) => {
    isEmpty = () => resolve(undefined);
    setTimeout(resolve, OPEN_TIMEOUT_MS);
    database().then(resolve, resolve);
  });
  const store = (name: string, value: unknown) =>
    database()
      .then((database) => resultOf(storeIn(database, "readwrite").put(value, name)))
      .catch(ignore);

  const download = async (name: string, cache: RequestCache) => {
    const packed = await fetchBytes(new URL(name, bundleUrl).href, cache);
    fetchedBytes += packed.length;
    const bytes = await unpack(packed, name);
    store(name, packed);
    return bytes;
  };

  return {
    fetchedBytes: () => fetchedBytes,

    async read(name) {
      await worthReading;
      try {
        const packed: Bytes | undefined = opened && (await resultOf(storeIn(opened).get(name)));
        if (packed) return await unpack(packed, name);
      } catch {
        // An evicted database or a damaged copy: the network has the original.
      }
      // A bad answer may sit in the HTTP cache, so the second try goes around it.
      return download(name, "force-cache").catch(() => download(name, "reload"));
    },

    async manifest() {
      try {
        const manifest = await fetchManifest(bundleUrl);
        await store(MANIFEST_FILE, manifest);
        return manifest;
      } catch (error) {
        const kept =
          codeOf(error) === "network" &&
          (await database()
            .then((database) => resultOf(storeIn(database).get(MANIFEST_FILE)))
            .catch(ignore));
        if (kept) return kept;
        throw error;
      }
    },

    async keepOnly(folders, user) {
      try {
        const store = storeIn(await database(), "readwrite");
        if (user !== undefined) {
          const users: Record<string, string[]> = {
            ...(await resultOf(store.get(USERS))),
            [user]: [...folders],
          };
          store.put(users, USERS);
          folders = new Set(Object.values(users).flat());
        }
        const stored = new Set(
          (await resultOf(store.getAllKeys())).map((name) => String(name).replace(/\/[^/]*$/, "")),
        );
        for (const folder of stored) {
          if (!folders.has(folder)) store.delete(IDBKeyRange.bound(`${folder}/`, `${folder}/\uffff`));
        }
      } catch {
        // Nothing can be stored, so nothing is left to clean up.
      }
    },
  };
}

function storeIn(database: IDBDatabase, mode?: IDBTransactionMode): IDBObjectStore {
  return database.transaction(STORE, mode).objectStore(STORE);
}

/** All that is needed of `idb` here, which would add over a kilobyte to every first query. */
function resultOf<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function ignore(): void {}
