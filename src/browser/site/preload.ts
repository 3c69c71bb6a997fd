import type { Manifest } from "../../core/format/manifest.ts";
import type { Thread } from "../../core/rpc/workers.ts";
import { fetchManifest } from "../storage/http.ts";
import { startWorker } from "../workers/start-worker.ts";

export interface Preloaded {
  worker: Thread;
  manifests: Promise<Manifest[]>;
}

/** Starts the worker and fetches the manifests side by side. The widget does so before `openSite` itself has arrived. */
export function preload(bundleUrls: readonly string[]): Preloaded {
  // First, so that over HTTP/1.1 the larger file gets the connection that is already open.
  const worker = startWorker("search");
  const manifests = Promise.all(bundleUrls.map((url) => fetchManifest(url)));
  // A failure is reported where it is awaited.
  manifests.catch(() => {});
  return { worker, manifests };
}
