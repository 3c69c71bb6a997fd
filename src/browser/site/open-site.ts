/** A site on a host, searched by a worker. */
import type { Remote } from "comlink";
import { check, codeOf } from "../../core/errors.ts";
import { isSameBuild, type Manifest } from "../../core/format/manifest.ts";
import type { DeviceOption } from "../../core/inference/options.ts";
import { oneWorker, Supervisor } from "../../core/rpc/supervisor.ts";
import type { Thread } from "../../core/rpc/workers.ts";
import type { OpenBundle } from "../../core/site/build.ts";
import { Site, type SitePipeline } from "../../core/site/site.ts";
import { browserPlatform } from "../models/platform.ts";
import { folderUrl } from "../storage/folder-url.ts";
import { refreshScripts, SCRIPTS } from "../workers/refresh-scripts.ts";
import { startWorker } from "../workers/start-worker.ts";
import { Deployment } from "./deployment.ts";
import { pageLocationIn } from "./page-location.ts";
import { type Preloaded, preload } from "./preload.ts";
import type { SearchWorker } from "./search-worker.ts";

export interface SiteOptions extends SitePipeline, DeviceOption {
  /** The address of the site's root, if it is not where the bundle was built to find it. With several bundles, the first's. */
  baseUrl?: string | URL;
  /** `false` keeps nothing in IndexedDB, for an app whose service worker has the files. */
  keep?: boolean;
  /** @internal What the caller has already set going. */
  preloaded?: Preloaded;
}

/** Opens the bundle in the folder at `url`, or else the one beside this script. Several are searched as one site. */
export async function openSite(
  url?: string | URL | readonly (string | URL)[],
  given: SiteOptions = {},
): Promise<Site> {
  const { preloaded, baseUrl, keep = true, ...options } = given;
  const urls = [url].flat().map(folderUrl);
  check("The list of bundles", url, urls.length > 0, "one address or more");
  const deployments = urls.map((url) => new Deployment(url, !keep));
  const each = <Value>(ask: (deployment: Deployment, at: number) => Promise<Value>) =>
    Promise.all(deployments.map(ask));
  const rootsOf = (manifests: Manifest[]) =>
    urls.map((url, at) =>
      at === 0 && baseUrl !== undefined ? folderUrl(baseUrl) : new URL(manifests[at]!.root, url).href,
    );

  const open = async (fetched: Promise<Manifest[]>, ...started: Thread[]): Promise<OpenBundle> => {
    // It is awaited only once the worker is there.
    fetched.catch(() => {});
    const setUp = async (api: Remote<SearchWorker>) => {
      const [manifests] = await Promise.all([fetched, api.openStores(urls, keep)]);
      await api.openIndexes(manifests, rootsOf(manifests));
    };
    const spawn = () => started.pop() ?? startWorker("search");
    const worker = new Supervisor(oneWorker(spawn, setUp), { retries: true });
    await worker.ready().catch((error) => {
      if (codeOf(error) === "newer-format") refreshScripts(...SCRIPTS);
      throw error;
    });
    const manifests = await fetched;
    const roots = rootsOf(manifests);
    return {
      manifests,
      isSettled: async () =>
        (await each((deployment, at) => deployment.isSettledOn(manifests[at]!))).every(Boolean),
      hasFallback: deployments.some((deployment, at) => deployment.hasSavedOtherThan(manifests[at]!)),
      pageLocation: () => pageLocationIn(roots),
      engines: worker.call,
      blob: (name) => worker.call((api) => api.blob(name)),
      fetchedBytes: () => worker.call((api) => api.fetchedBytes()),
      close: () => worker.close(),
    };
  };
  const openBundle = async (current?: OpenBundle): Promise<OpenBundle> => {
    if (!current) {
      const { manifests, worker } = preloaded ?? preload(urls);
      return open(
        each((deployment, at) => deployment.first(async () => (await manifests)[at]!)),
        worker,
      );
    }
    const deployed = each((deployment) => deployment.next());
    return isSameBuild(current.manifests, await deployed) ? current : open(deployed);
  };
  return Site.open(openBundle, browserPlatform(options), options);
}
