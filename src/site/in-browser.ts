import { startWorker } from "../async/browser-workers.ts";
import { connect, type Thread } from "../async/remote.ts";
import { check } from "../errors.ts";
import { browserMachine } from "../models/browser-machine.ts";
import type { DeviceOption } from "../models/options.ts";
import { fetchManifest, folderUrl } from "../store/http.ts";
import type { Manifest } from "../store/manifest.ts";
import type { OpenBundle } from "./build.ts";
import { whereaboutsIn } from "./reading.ts";
import type { SearchWorker } from "./search-worker.ts";
import { Site, type SitePipeline } from "./site.ts";

export interface SiteOptions extends SitePipeline, DeviceOption {
  /** The address of the site's root, if it is not where the bundle was built to find it. With several bundles, the first's. */
  baseUrl?: string | URL;
  /** `false` keeps nothing in IndexedDB, for an app whose service worker has the files. */
  keep?: boolean;
  /** @internal What the caller has already set going. */
  headStart?: { worker: Thread; manifests: Promise<Manifest>[] };
}

/** Opens the bundle in the folder at `url`, or else the one beside this script. Several are searched as one site. */
export async function openSite(
  url?: string | URL | readonly (string | URL)[],
  { headStart, baseUrl, keep = true, ...options }: SiteOptions = {},
): Promise<Site> {
  const urls = [url].flat().map(folderUrl);
  check("The list of bundles", url, urls.length > 0, "one address or more");
  const openBundle = async (): Promise<OpenBundle> => {
    // The worker's script and the manifests travel side by side.
    const started = headStart ?? { worker: startWorker("search"), manifests: urls.map(fetchManifest) };
    headStart = undefined;
    const worker = connect<SearchWorker>(started.worker);
    try {
      const [manifests] = await Promise.all([
        Promise.all(started.manifests),
        worker.call((api) => api.openStores(urls, keep)),
      ]);
      const roots = urls.map((url, at) =>
        at === 0 && baseUrl !== undefined ? folderUrl(baseUrl) : new URL(manifests[at]!.root, url).href,
      );
      await worker.call((api) => api.openIndexes(manifests, roots));
      return {
        manifests,
        whereabouts: () => whereaboutsIn(roots),
        ask: (...args) => worker.call((api) => api.ask(...args)),
        blob: (name) => worker.call((api) => api.blob(name)),
        fetchedBytes: () => worker.call((api) => api.fetchedBytes()),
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
