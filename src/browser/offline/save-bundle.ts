/**
 * Each folder of blobs is saved in a cache of its own, since Chromium cannot list a very large one to prune it. So are
 * each build's manifest and scripts. `caches.match` asks the oldest first, so deleting that is what changes the build.
 */

import { checkStage, type Stage } from "../../core/engine/results.ts";
import { codeOf } from "../../core/errors.ts";
import { MANIFEST_FILE, type Manifest, parseManifest } from "../../core/format/manifest.ts";
import { concat } from "../../core/util/bytes.ts";
import { folderUrl } from "../storage/folder-url.ts";
import { fetchBytes } from "../storage/http.ts";
import { withLock } from "../storage/lock.ts";
import { blobsTo, scriptsTo } from "./bundle-files.ts";
import { areSaved, type FileToSave, hashOf, type SaveOptions, saveFiles, saveInto } from "./save-files.ts";

export interface SaveBundleOptions extends Omit<SaveOptions, "fetch"> {
  /** The last stage that is to work offline. By default all do; `instant` leaves out the models. */
  upTo?: Stage;
}

/**
 * Saves the deployed build of a bundle in Cache Storage, where a service worker finds it with `caches.match`.
 * The build that was saved before stays in use until this one is whole.
 */
export async function saveBundle(
  url?: string | URL,
  { upTo = "rerank", signal, onProgress }: SaveBundleOptions = {},
): Promise<void> {
  checkStage(upTo);
  const bundle = folderUrl(url);
  await inTurn(bundle, async () => {
    const { manifest, entries } = await fetchBuild(bundle, upTo);
    const blobs = blobsTo(upTo, manifest, bundle);
    const fetch = async (url: string) => responseFor(url, entries.get(url.slice(bundle.length))!);
    try {
      await saveInto(blobCache(bundle), blobs, { signal, onProgress });
      const build = cacheOf(bundle, await hashOf(concat([...entries.values()])));
      for (const names of [scriptsTo(upTo, manifest), [MANIFEST_FILE]])
        await saveFiles(build, entryFiles(bundle, names), { signal, fetch });
      await keepOnly(bundle, build, blobs);
    } catch (error) {
      // Half a build is worth keeping for the next try, but not the last of the room.
      if (codeOf(error) === "quota") {
        const saved = await savedBuild(bundle);
        await keepOnly(bundle, saved?.cache, saved ? blobsTo("rerank", saved.manifest, bundle) : []);
      }
      throw error;
    }
  });
}

/** Whether storage still holds all that the stages up to `upTo` need. Reads every file, and fetches none. */
export async function isBundleSaved(
  url?: string | URL,
  { upTo = "rerank" }: Pick<SaveBundleOptions, "upTo"> = {},
): Promise<boolean> {
  checkStage(upTo);
  const bundle = folderUrl(url);
  return inTurn(bundle, async () => {
    const saved = await savedBuild(bundle);
    if (!saved) return false;
    const scripts = entryFiles(bundle, scriptsTo(upTo, saved.manifest));
    const blobs = blobsTo(upTo, saved.manifest, bundle);
    return (await areSaved(() => saved.cache, scripts)) && areSaved(blobCache(bundle), blobs);
  }).catch(() => false);
}

/** Removes what `saveBundle` saved. */
export async function forgetBundle(url?: string | URL): Promise<void> {
  const bundle = folderUrl(url);
  await inTurn(bundle, async () => {
    for (const name of await cachesOf(bundle)) await caches.delete(name);
  });
}

/** These change under their names, so they are asked for in a way that no saved copy matches. */
async function fetchBuild(bundle: string, upTo: Stage) {
  const fresh = async (name: string) => fetchBytes(`${bundle}${name}?fresh=${Date.now()}`, "no-store");
  const content = await fresh(MANIFEST_FILE);
  const manifest = parseManifest(new TextDecoder().decode(content), bundle + MANIFEST_FILE);
  const scripts = scriptsTo(upTo, manifest).map(async (name) => [name, await fresh(name)] as const);
  return { manifest, entries: new Map([[MANIFEST_FILE, content], ...(await Promise.all(scripts))]) };
}

/** The one that the service worker answers with. */
async function savedBuild(bundle: string): Promise<{ cache: string; manifest: Manifest } | undefined> {
  for (const cache of await cachesOf(bundle)) {
    const saved = await caches.match(bundle + MANIFEST_FILE, { cacheName: cache });
    if (saved) return { cache, manifest: await saved.json() };
  }
  return undefined;
}

async function keepOnly(bundle: string, build: string | undefined, blobs: FileToSave[]): Promise<void> {
  const needed = new Set(blobs.map(blobCache(bundle)));
  // Newest first, so that an unfinished build never answers.
  for (const name of (await cachesOf(bundle)).reverse())
    if (name !== build && !needed.has(name)) await caches.delete(name);
}

function blobCache(bundle: string): (blob: FileToSave) => string {
  return ({ url }) => cacheOf(bundle, new URL(".", url).pathname);
}

function entryFiles(bundle: string, names: readonly string[]): FileToSave[] {
  // Some hosts answer a missing file with their home page.
  const isIntact = async (content: Uint8Array) =>
    /^\s*[^<\s]/.test(new TextDecoder().decode(content.subarray(0, 100)));
  return names.map((name) => ({ url: bundle + name, bytes: 0, isIntact }));
}

function responseFor(url: string, content: BufferSource): Response {
  const type = url.endsWith(".js") ? "text/javascript" : "application/json";
  return new Response(content, { headers: { "content-type": type } });
}

function cacheOf(bundle: string, part: string): string {
  return `inkling:${bundle} ${part}`;
}

async function cachesOf(bundle: string): Promise<string[]> {
  const names = (await globalThis.caches?.keys()) ?? [];
  return names.filter((name) => name.startsWith(cacheOf(bundle, "")));
}

/** One call at a time, in all tabs, or each would delete the other's files. */
function inTurn<Value>(bundle: string, work: () => Promise<Value>): Promise<Value> {
  return withLock(`save ${bundle}`, work);
}
