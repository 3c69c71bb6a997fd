import { startWorker } from "../async/browser-workers.ts";
import { lazy } from "../async/memoize.ts";
import { connect } from "../async/remote.ts";
import type { Engine } from "../search/engine.ts";
import { fetchManifest } from "../store/http.ts";
import type { Device } from "../store/manifest.ts";
import type { SearchWorker } from "./search-worker.ts";
import { Site } from "./site.ts";

/** Each reranker worker holds its own copy of the model and the runtime. */
const MAX_RERANK_WORKERS = 4;

export interface SiteOptions {
  /** The address of the site's root, if it is not where the bundle was built to find it. */
  baseUrl?: string | URL;
  /**
   * Where the models run. `auto` takes a hardware GPU where there is one, and `webgpu` also a software one.
   * Both fall back to `wasm` if the GPU fails or gives wrong numbers.
   */
  device?: "auto" | Device;
}

/** Opens the bundle in the folder at `url`, or else the one beside this script. */
export async function openSite(
  url?: string | URL,
  { baseUrl, device = "auto" }: SiteOptions = {},
): Promise<Site> {
  const bundleUrl = url === undefined ? import.meta.url.replace(/[^/]*([?#].*)?$/, "") : folderUrl(url);
  return Site.open({
    async open() {
      // The worker's script and the manifest travel side by side.
      const worker = connect<SearchWorker>(startWorker("search"));
      try {
        const [manifest] = await Promise.all([
          fetchManifest(bundleUrl),
          worker.call((api) => api.openStore(bundleUrl)),
        ]);
        await worker.call((api) => api.openIndex(manifest));
        return {
          manifest,
          engine: (ask) => worker.call((api) => ask(api.engine as unknown as Engine)),
          isAlive: () => worker.alive,
          close: worker.close,
        };
      } catch (error) {
        worker.close();
        throw error;
      }
    },
    devices: lazy(async (): Promise<Device[]> => {
      const adapter = device === "wasm" ? null : await navigator.gpu?.requestAdapter().catch(() => null);
      return adapter && (device === "webgpu" || !adapter.info?.isFallbackAdapter)
        ? ["webgpu", "wasm"]
        : ["wasm"];
    }),
    startModel: startWorker,
    needsRuntime: true,
    cores: Math.min(navigator.hardwareConcurrency || 1, MAX_RERANK_WORKERS),
    resolve: (url, { root }) =>
      new URL(url, baseUrl === undefined ? new URL(root, bundleUrl) : folderUrl(baseUrl)).href,
  });
}

function folderUrl(url: string | URL): string {
  const { origin, pathname } = new URL(url, globalThis.document?.baseURI ?? location.href);
  return origin + pathname.replace(/\/?$/, "/");
}
