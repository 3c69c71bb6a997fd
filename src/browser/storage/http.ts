import { InklingError, messageOf } from "../../core/errors.ts";
import { missingBlob } from "../../core/format/blobs.ts";
import { MANIFEST_FILE, type Manifest, parseManifest } from "../../core/format/manifest.ts";
import { follow } from "../../core/util/abortable.ts";
import { type Bytes, concat } from "../../core/util/bytes.ts";

/** A download may take as long as it needs, but is given up after this long without a byte. */
const SILENCE_MS = 20_000;

/** Always revalidated: it is the one file that changes under the same name. `query` gets past a CDN that keeps it. */
export async function fetchManifest(bundleUrl: string, { query = "" } = {}): Promise<Manifest> {
  const url = new URL(MANIFEST_FILE, bundleUrl).href;
  const bytes = await fetchBytes(url + query, "no-cache").catch((error: InklingError) => {
    if (error.code !== "blob-missing") throw error;
    throw new InklingError("no-index", `There is no index at ${url}. Run "inkling index" on the site.`);
  });
  return parseManifest(new TextDecoder().decode(bytes), url);
}

export async function fetchBytes(url: string, cache: RequestCache): Promise<Bytes> {
  return (await fetchFile(url, { cache })).bytes;
}

export async function fetchFile(
  url: string,
  { cache, signal }: { cache: RequestCache; signal?: AbortSignal },
  fetch: (url: string, init: RequestInit) => Promise<Response> = globalThis.fetch,
): Promise<{ bytes: Bytes; type: string | null }> {
  const stalled = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(), SILENCE_MS);
  };
  const unfollow = follow(signal, stalled);
  let cause: unknown;
  try {
    expectMore();
    const response = await fetch(url, {
      cache,
      signal: stalled.signal,
    });
    if (response.ok)
      return { bytes: await readBody(response, expectMore), type: response.headers.get("content-type") };
    // S3 says 403 for a file that it does not have.
    if ([403, 404, 410].includes(response.status)) throw missingBlob(url);
    cause = `status ${response.status}`;
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof InklingError) throw error;
    cause = stalled.signal.aborted ? "the host stopped answering" : error;
  } finally {
    clearTimeout(timer);
    unfollow();
  }
  throw new InklingError("network", `${url} could not be fetched (${messageOf(cause)}). Try again.`, {
    cause,
  });
}

async function readBody({ body }: Response, onChunk: () => void): Promise<Bytes> {
  const chunks: Bytes[] = [];
  // Safari cannot iterate over a stream.
  for (const reader = body?.getReader(); ; onChunk()) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return concat(chunks);
    chunks.push(chunk);
  }
}
