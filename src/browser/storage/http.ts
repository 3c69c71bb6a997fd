import { InklingError, messageOf } from "../../core/errors.ts";
import { isBlobPath, isPacked, missingBlob, pack } from "../../core/format/blobs.ts";
import { MANIFEST_FILE, type Manifest, parseManifest } from "../../core/format/manifest.ts";
import { follow } from "../../core/util/abortable.ts";
import { type Bytes, concat } from "../../core/util/bytes.ts";

/** A download may take as long as it needs, but is given up after this long without a byte. */
const SILENCE_MS = 20_000;

/** Always revalidated: it is the one file that changes under the same name. `name` is another way to ask for it. */
export async function fetchManifest(bundleUrl: string, name = MANIFEST_FILE): Promise<Manifest> {
  const url = bundleUrl + MANIFEST_FILE;
  const bytes = await fetchBytes(bundleUrl + name, "no-cache").catch((error: InklingError) => {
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
    if (response.ok) {
      const { headers } = response;
      const bytes = await asStored(url, await readBody(response, expectMore), headers);
      return { bytes, type: headers.get("content-type") };
    }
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

/**
 * A host may label a blob's own gzip as its `Content-Encoding`, as Apache's mod_mime_magic does, and the browser then
 * unpacks it. This packs it again. Another origin's label cannot be read, and shows only in the length.
 */
export async function asStored(url: string, bytes: Bytes, headers: Headers): Promise<Bytes> {
  const label = headers.get("content-encoding") ?? "";
  const sentBytes = Number(headers.get("content-length") ?? bytes.length);
  const isDecoded = sentBytes > 0 && (sentBytes !== bytes.length || label.includes("gzip"));
  if (!isDecoded || !isBlobPath(url) || isPacked(bytes)) return bytes;
  // A viewer's blob may hold a page, but a host's own compression is never called `x-gzip`.
  return label !== "x-gzip" && isMarkup(bytes) ? bytes : pack(bytes);
}

/** Such as the home page, compressed, with which some hosts answer a missing file. */
function isMarkup(bytes: Uint8Array): boolean {
  return /^\s*<(!doctype|!--|\?xml|html|head|meta|title|body|script|h1)/i.test(
    new TextDecoder().decode(bytes.subarray(0, 200)),
  );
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
