import { check, codeOf } from "../../core/errors.ts";
import type { Manifest } from "../../core/format/manifest.ts";
import type { DeviceOption } from "../../core/inference/options.ts";
import { connect, type Thread } from "../../core/rpc/connection.ts";
import type { OpenBundle } from "../../core/site/build.ts";
import { whereaboutsIn } from "../../core/site/current-page.ts";
import { isRunning, Site, type SitePipeline } from "../../core/site/site.ts";
import { browserMachine } from "../models/platform.ts";
import { fetchManifest, folderUrl } from "../storage/http.ts";
import { refreshScripts, SCRIPTS } from "../workers/refresh-scripts.ts";
import { startWorker } from "../workers/start-worker.ts";
import type { SearchWorker } from "./search-worker.ts";

/** Far longer than any query keeps the worker busy, or than its script takes on a slow line. */
const PULSE_MS = 15_000;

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
  given: SiteOptions = {},
): Promise<Site> {
  let { headStart, baseUrl, keep = true, ...options } = given;
  const urls = [url].flat().map(folderUrl);
  check("The list of bundles", url, urls.length > 0, "one address or more");
  /** A service worker's copies are those of the build that its app has chosen. */
  const query = () => (keep ? `?${Date.now()}` : "");
  const openBundle = async (current?: OpenBundle): Promise<OpenBundle> => {
    const deployed =
      current &&
      (await Promise.all(urls.map((url) => fetchManifest(url, { query: query() }))).catch(
        () => current.manifests,
      ));
    if (deployed && isRunning(current, deployed)) return current;
    // At first, the worker's script and the manifests travel side by side.
    const started = headStart ?? {
      worker: startWorker("search"),
      manifests: deployed ?? urls.map((url) => fetchManifest(url)),
    };
    headStart = undefined;
    const worker = connect<SearchWorker>(started.worker, { pulseMs: PULSE_MS });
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
      if (codeOf(error) === "newer-format") refreshScripts(...SCRIPTS);
      throw error;
    }
  };
  return Site.open(openBundle, browserMachine(options), options);
}
