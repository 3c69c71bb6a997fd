import { constants, mkdir, open, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pRetry, { AbortError as FinalError } from "p-retry";
import { EnvHttpProxyAgent, fetch, type Response } from "undici";
import type { Bytes } from "../../../core/util/bytes.ts";
import type { Reporter } from "../../io/reporter.ts";
import type { CacheFolder } from "../cache-folder.ts";
import type { Hub } from "./environment.ts";
import { hasHash, isHash } from "./hashes.ts";
import { pauseOf } from "./pause.ts";

/** Smaller files come too quickly to need a progress bar. */
const LARGE_FILE_BYTES = 2_000_000;
const MAX_REDIRECTS = 10;
/** The hub renews its quotas every five minutes. */
const LONGEST_PAUSE_SECONDS = 310;

export interface Download {
  url: string;
  /** Its name in the cache. */
  file: string;
  /** A copy that may be damaged. It is taken if it has the hub's hash. */
  doubtful?: Bytes;
  label: string;
}

/** Fetches a file into the cache, or nothing if the hub has none. A download that broke off, in any run, is continued. */
export async function download(
  { url, file, doubtful, label }: Download,
  hub: Hub,
  cache: CacheFolder,
  reporter: Reporter,
): Promise<Bytes | undefined> {
  const { signal } = reporter;
  const dispatcher = new EnvHttpProxyAgent({
    connectTimeout: hub.answerTimeoutMs,
    headersTimeout: hub.answerTimeoutMs,
    bodyTimeout: hub.bodyTimeoutMs,
  });

  /** Follows redirects itself, since the hub gives a file's hash with the redirect to its CDN. */
  const request = async (method: string, range?: string) => {
    let hash: string | undefined;
    for (let next = new URL(url), hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const isHub = next.origin === new URL(url).origin;
      const headers = {
        "accept-encoding": "identity",
        ...(range && { range }),
        ...(isHub && hub.token && { authorization: `Bearer ${hub.token}` }),
      };
      const response = await fetch(next, { method, headers, redirect: "manual", dispatcher, signal });
      hash ??= hashIn(response);
      const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
      if (!location || (hash && method === "HEAD")) return { response, hash };
      await response.body?.cancel();
      next = new URL(location, next);
    }
    throw new FinalError("too many redirects");
  };

  /** What has come so far of the file with each hash. */
  const received = new Map<string, Uint8Array[]>();
  let [furthest, hasAdvanced] = [0, false];
  const attempt = async () => {
    hasAdvanced = false;
    const { response: head, hash } = await request("HEAD");
    if (head.status === 404) return undefined;
    if (head.status >= 400) throw refusal(head);
    if (hash && doubtful && hasHash(doubtful, hash)) return cache.write(file, doubtful).then(() => doubtful);

    // Named by its content, so that two runs at once write the same bytes to the same places.
    const partFile = `${file}.${hash}.part`;
    if (hash && !received.has(hash)) received.set(hash, [(await cache.readUnchecked(partFile)) ?? []].flat());
    const parts = received.get(hash ?? "") ?? [];
    let length = parts.reduce((sum, part) => sum + part.length, 0);
    const { response } = await request("GET", length > 0 ? `bytes=${length}-` : undefined);
    if (response.status === 404) return undefined;
    const isNothingLeft = response.status === 416;
    if (!isNothingLeft && (!response.ok || response.headers.get("content-type")?.startsWith("text/html")))
      throw refusal(response);

    if (response.status === 200) length = parts.length = 0;
    const left = Number(response.headers.get("content-length"));
    const part = hash ? await cache.change(partFile, openToWrite) : undefined;
    const progress = left > LARGE_FILE_BYTES ? reporter.progress(label, left) : undefined;
    try {
      for await (const bytes of isNothingLeft ? [] : response.body!) {
        if (part) await cache.change(partFile, () => part.write(bytes, 0, bytes.length, length));
        parts.push(bytes);
        length += bytes.length;
        progress?.advance(bytes.length);
      }
    } catch (error) {
      hasAdvanced = !!hash && length > furthest;
      furthest = Math.max(furthest, length);
      throw error;
    } finally {
      progress?.end();
      if (part) await cache.change(partFile, () => part.close());
    }

    const bytes = Buffer.concat(parts.splice(0));
    const isSound = !hash || hasHash(bytes, hash);
    if (isSound) await cache.write(file, bytes);
    await cache.change(partFile, (path) => rm(path, { force: true }));
    if (!isSound) throw new Error("its checksum is not the one that the hub gave");
    return bytes;
  };

  try {
    return await pRetry(attempt, {
      retries: 3,
      minTimeout: 500,
      signal,
      shouldConsumeRetry: () => !hasAdvanced,
      async onFailedAttempt({ error, retriesLeft }) {
        if (!(error instanceof Busy) || error.seconds === 0 || retriesLeft === 0) return;
        reporter.note(`${label}: waiting ${error.seconds} s, as the hub asks (${error.message}).`);
        await sleep(1000 * error.seconds, undefined, { signal });
      },
    });
  } finally {
    await dispatcher.destroy();
  }
}

/** Only the hub's own ETag is a file's hash, and only the hub names the commit. */
function hashIn({ headers, ok }: Response): string | undefined {
  const tag = headers.get("x-linked-etag") ?? (ok && headers.has("x-repo-commit") ? headers.get("etag") : "");
  const hash = tag?.replace(/^W\/|"/g, "");
  return hash && isHash(hash) ? hash : undefined;
}

async function openToWrite(path: string) {
  await mkdir(dirname(path), { recursive: true });
  return open(path, constants.O_WRONLY | constants.O_CREAT);
}

/** A refusal that may pass. */
class Busy extends Error {
  constructor(
    message: string,
    readonly seconds: number,
  ) {
    super(message);
  }
}

function refusal({ ok, status, headers }: Response): Error {
  if (ok) return new FinalError("the answer was a web page");
  if (status === 401 || status === 403)
    return new FinalError(
      `status ${status}: there is no such model, or it needs an HF_TOKEN that may read it`,
    );
  if (status < 500 && status !== 408 && status !== 429) return new FinalError(`status ${status}`);
  const cause = `status ${status}${status === 429 ? ": too many requests; an HF_TOKEN has a quota of its own" : ""}`;
  const seconds = pauseOf(headers);
  return seconds > LONGEST_PAUSE_SECONDS
    ? new FinalError(`${cause}; it asks for a wait of ${seconds} s`)
    : new Busy(cause, seconds);
}
