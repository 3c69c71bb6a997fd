import type { Manifest } from "../../core/format/manifest.ts";
import type { Thread } from "../../core/rpc/connection.ts";
import { listIn } from "../../ui/widget/dom.ts";
import { fetchManifest, folderUrl } from "../storage/http.ts";
import { startWorker } from "../workers/start-worker.ts";

export interface HeadStart {
  worker: Thread;
  manifests: Promise<Manifest>[];
}

/** Begins what opening the site needs, before the code that opens it has arrived. */
export function startOpening(host: Element): HeadStart | undefined {
  // A page opened from disk may have neither.
  if (location.protocol === "file:") return undefined;
  const manifests = bundlesOf(host).map((url) => fetchManifest(url));
  // A failure is reported by the search that awaits it.
  for (const manifest of manifests) manifest.catch(() => {});
  return { worker: startWorker("search"), manifests };
}

export function bundlesOf(host: Element): string[] {
  const named = listIn(host, "bundle");
  return (named?.length ? named : [undefined]).map(folderUrl);
}
