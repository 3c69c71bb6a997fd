import { check } from "../errors.ts";
import { STAGES, type Stage } from "../search/results.ts";
import { unpack } from "../store/blobs.ts";
import { encodeJson } from "../store/bytes.ts";
import { fetchBytes, folderUrl } from "../store/http.ts";
import {
  type Asset,
  addressOf,
  allAssets,
  assetsIn,
  MANIFEST_FILE,
  type Manifest,
  parseManifest,
  partsOf,
} from "../store/manifest.ts";
import { type FileToSave, type SaveOptions, saveFiles } from "./save-files.ts";

/** The largest scripts, which only the model stages run. */
const MODEL_WORKERS = ["wasm-worker.js", "webgpu-worker.js"];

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
  { upTo = "rerank", ...options }: SaveBundleOptions = {},
): Promise<void> {
  check("upTo", upTo, STAGES.includes(upTo), `one of ${STAGES.join(", ")}`);
  const bundle = folderUrl(url);
  await inTurn(bundle, async () => {
    // Manifest and scripts change under their names, so the service worker must not answer with the saved ones.
    const fresh = `?fresh=${Date.now()}`;
    const manifest = parseManifest(
      new TextDecoder().decode(await fetchBytes(bundle + MANIFEST_FILE + fresh, "no-store")),
      bundle + MANIFEST_FILE,
    );
    const data = Object.entries(manifest.folders).map(([folder, [parts, bytes]]) => ({
      folder,
      parts,
      bytes,
    }));
    const models = modelsTo(upTo, manifest);
    await saveFiles(blobCacheOf(bundle), blobsOf([...data, ...models], manifest, bundle), options);

    // A cache for each build's entry points. The oldest cache answers, so deleting it is what changes the build.
    const build = `${blobCacheOf(bundle)} ${await hashOf(manifest)}`;
    const entry = (name: string) => ({ url: bundle + name, bytes: 0, isIntact: isNotPage });
    const scripts = manifest.scripts.filter((name) => models.length > 0 || !MODEL_WORKERS.includes(name));
    const { signal } = options;
    await saveFiles(build, scripts.map(entry), { signal, fetch: (url, init) => fetch(url + fresh, init) });
    await saveFiles(build, [entry(MANIFEST_FILE)], { signal, fetch: async () => Response.json(manifest) });
    for (const name of await cachesOf(bundle))
      if (![build, blobCacheOf(bundle)].includes(name)) await caches.delete(name);

    const needed = new Set(
      blobsOf([...data, ...allAssets(manifest)], manifest, bundle).map(({ url }) => url),
    );
    const blobs = await caches.open(blobCacheOf(bundle));
    for (const request of await blobs.keys()) if (!needed.has(request.url)) await blobs.delete(request);
  });
}

/** Removes what `saveBundle` saved. */
export async function forgetBundle(url?: string | URL): Promise<void> {
  const bundle = folderUrl(url);
  await inTurn(bundle, async () => {
    for (const name of await cachesOf(bundle)) await caches.delete(name);
  });
}

function modelsTo(upTo: Stage, manifest: Manifest): Asset[] {
  if (upTo === "rerank") return allAssets(manifest);
  if (upTo !== "model") return [];
  const embedders = [...manifest.indexes.map(({ meaning }) => meaning?.embedder), manifest.models?.embedder];
  return [
    ...embedders.flatMap((model) => (model ? assetsIn(model) : [])),
    ...Object.values(manifest.runtimes ?? {}),
  ];
}

function blobsOf(assets: readonly Asset[], manifest: Manifest, bundle: string): FileToSave[] {
  const distinct = new Map(assets.map((asset) => [asset.folder, asset]));
  return [...distinct.values()].flatMap((asset) =>
    partsOf(asset).map((name) => ({
      url: new URL(addressOf(manifest, name), bundle).href,
      bytes: asset.bytes / asset.parts,
      isIntact: (content) =>
        unpack(content, name).then(
          () => true,
          () => false,
        ),
    })),
  );
}

/** Some hosts answer a missing file with their home page. */
async function isNotPage(content: Uint8Array): Promise<boolean> {
  return /^\s*[^<\s]/.test(new TextDecoder().decode(content.subarray(0, 100)));
}

async function hashOf(manifest: Manifest): Promise<string> {
  return new BigUint64Array(await crypto.subtle.digest("SHA-256", encodeJson(manifest)))[0]!.toString(16);
}

function blobCacheOf(bundle: string): string {
  return `inkling:${bundle}`;
}

async function cachesOf(bundle: string): Promise<string[]> {
  return ((await globalThis.caches?.keys()) ?? []).filter(
    (name) => name.split(" ")[0] === blobCacheOf(bundle),
  );
}

/** One call at a time, in all tabs, or each would delete the other's files. */
async function inTurn(bundle: string, work: () => Promise<void>): Promise<void> {
  await (navigator.locks ? navigator.locks.request(`save ${bundle}`, work) : work());
}
