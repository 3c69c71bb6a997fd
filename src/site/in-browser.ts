import { startWorker } from "../async/browser-workers.ts";
import { connect } from "../async/remote.ts";
import { browserMachine } from "../models/browser-machine.ts";
import type { DeviceOption } from "../models/options.ts";
import type { Engine } from "../search/engine.ts";
import { fetchManifest, folderUrl } from "../store/http.ts";
import type { OpenBundle } from "./build.ts";
import type { SearchWorker } from "./search-worker.ts";
import { Site, type SitePipeline } from "./site.ts";

export interface SiteOptions extends SitePipeline, DeviceOption {
  /** The address of the site's root, if it is not where the bundle was built to find it. */
  baseUrl?: string | URL;
}

/** Opens the bundle in the folder at `url`, or else the one beside this script. */
export async function openSite(url?: string | URL, options: SiteOptions = {}): Promise<Site> {
  const bundleUrl = folderUrl(url);
  const openBundle = async (): Promise<OpenBundle> => {
    // The worker's script and the manifest travel side by side.
    const worker = connect<SearchWorker>(startWorker("search"));
    try {
      const [manifest] = await Promise.all([
        fetchManifest(bundleUrl),
        worker.call((api) => api.openStore(bundleUrl)),
      ]);
      await worker.call((api) => api.openIndex(manifest));
      const root =
        options.baseUrl === undefined ? new URL(manifest.root, bundleUrl) : folderUrl(options.baseUrl);
      return {
        manifest,
        engine: (ask) => worker.call((api) => ask(api.engine as unknown as Engine)),
        blob: (name) => worker.call((api) => api.blob(name)),
        resolve: (url) => new URL(url, root).href,
        isAlive: () => worker.alive,
        close: worker.close,
      };
    } catch (error) {
      worker.close();
      throw error;
    }
  };
  return Site.open(openBundle, browserMachine(options), options);
}
