import { InklingError, messageOf } from "../errors.ts";
import { missingBlob } from "./blobs.ts";
import type { Bytes } from "./bytes.ts";
import { MANIFEST_FILE, type Manifest, parseManifest } from "./manifest.ts";

/** Always revalidated: it is the one file that changes under the same name. */
export async function fetchManifest(bundleUrl: string): Promise<Manifest> {
  const url = new URL(MANIFEST_FILE, bundleUrl).href;
  const bytes = await fetchBytes(url, "no-cache").catch((error: InklingError) => {
    if (error.code !== "blob-missing") throw error;
    throw new InklingError("no-index", `There is no index at ${url}. Run "inkling index" on the site.`);
  });
  return parseManifest(new TextDecoder().decode(bytes), url);
}

export async function fetchBytes(url: string, cache: RequestCache): Promise<Bytes> {
  let cause: string;
  try {
    const response = await fetch(url, { cache });
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
    // S3 says 403 for a file that it does not have.
    if ([403, 404, 410].includes(response.status)) throw missingBlob(url);
    cause = `status ${response.status}`;
  } catch (error) {
    if (error instanceof InklingError) throw error;
    cause = messageOf(error);
  }
  throw new InklingError("network", `${url} could not be fetched (${cause}). Try again.`);
}

/** A folder's whole address, ending in a slash. By default, the folder of this script. */
export function folderUrl(url: string | URL | undefined): string {
  if (url === undefined) return import.meta.url.replace(/[^/]*([?#].*)?$/, "");
  const { origin, pathname } = new URL(url, globalThis.document?.baseURI ?? location.href);
  return origin + pathname.replace(/\/?$/, "/");
}
