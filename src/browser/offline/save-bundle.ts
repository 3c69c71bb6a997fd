/**
 * Each folder of blobs is saved in a cache of its own, since Chromium cannot list a very large one to prune it. So are
 * each build's manifest and scripts. `caches.match` asks the oldest first, so deleting that is what changes the build.
 */

import { checkStage, STAGES, type Stage } from "../../core/engine/results.ts";
import { codeOf } from "../../core/errors.ts";
import { isSameBuild, MANIFEST_FILE, type Manifest } from "../../core/format/manifest.ts";
import { concat, encodeJson } from "../../core/util/bytes.ts";
import { folderUrl } from "../storage/folder-url.ts";
import { fetchBytes } from "../storage/http.ts";
import { withLock } from "../storage/lock.ts";
import { fetchOriginManifest } from "../storage/origin-manifest.ts";
import { blobsTo, scriptsTo } from "./bundle-files.ts";
import { areSaved, type FileToSave, hashOf, type SaveOptions, saveFiles, saveInto } from "./save-files.ts";

/** Bundles whose update has not fitted. This page does not download them again. */
const tooLarge = new Set<string>();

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
  await inTurn(bundle, () => save(bundle, { upTo, signal, onProgress }));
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

/** The build that is saved, if there is one. */
export async function savedManifest(bundle: string): Promise<Manifest | undefined> {
  return (await savedBuild(bundle))?.manifest;
}

/** Replaces a saved build with the deployed one, for the same stages. */
export function updateBundle(bundle: string, deployed: Manifest): Promise<void> {
  return inTurn(bundle, async () => {
    const saved = await savedManifest(bundle);
    if (!saved || isSameBuild(saved, deployed) || tooLarge.has(bundle)) return;
    await save(bundle, { upTo: await savedStage(bundle, saved) }).catch((error) => {
      if (codeOf(error) === "quota") tooLarge.add(bundle);
      throw error;
    });
  });
}

/** The same for a build of a newer format, which only its own library can save. */
export async function upgradeBundle(bundle: string): Promise<void> {
  const library = await import(/* @vite-ignore */ `${bundle}inkling.js?fresh=${Date.now()}`);
  const saved = await savedManifest(bundle);
  if (saved) await library.saveBundle(bundle, { upTo: await savedStage(bundle, saved) });
}

async function save(bundle: string, { upTo, signal, onProgress }: SaveBundleOptions & { upTo: Stage }) {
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
}

/** The earliest stage that needs all that is saved, so that an update never fetches models unasked. */
async function savedStage(bundle: string, manifest: Manifest): Promise<Stage> {
  const names = await cachesOf(bundle);
  const held = (upTo: Stage) =>
    blobsTo(upTo, manifest, bundle).filter((blob) => names.includes(blobCache(bundle)(blob))).length;
  return STAGES.slice(1).find((stage) => held(stage) === held("rerank"))!;
}

/** These change under their names, so they are asked for in a way that no saved copy matches. */
async function fetchBuild(bundle: string, upTo: Stage) {
  const fresh = async (name: string) => fetchBytes(`${bundle}${name}?fresh=${Date.now()}`, "no-store");
  const manifest = await fetchOriginManifest(bundle);
  const scripts = scriptsTo(upTo, manifest).map(async (name) => [name, await fresh(name)] as const);
  return {
    manifest,
    entries: new Map([[MANIFEST_FILE, encodeJson(manifest)], ...(await Promise.all(scripts))]),
  };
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
