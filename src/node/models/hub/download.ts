import { createHash } from "node:crypto";
import { constants, mkdir, open, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pRetry, { AbortError as FinalError } from "p-retry";
import { EnvHttpProxyAgent, fetch, type Response } from "undici";
import { readIfThere, replaceFile } from "../../io/files.ts";
import type { Reporter } from "../../io/reporter.ts";
import type { Hub } from "./environment.ts";

/** Smaller files come too quickly to need a progress bar. */
const LARGE_FILE_BYTES = 2_000_000;
const MAX_REDIRECTS = 10;
const LONGEST_PAUSE_SECONDS = 60;

export interface Download {
  url: string;
  /** Where to keep it. */
  file: string;
  label: string;
}

/** Fetches a file of the hub, or nothing if the hub has none. A download that broke off, in any run, is continued. */
export async function download(
  { url, file, label }: Download,
  hub: Hub,
  reporter: Reporter,
): Promise<Buffer<ArrayBuffer> | undefined> {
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

  let [furthest, hasAdvanced] = [0, false];
  const attempt = async () => {
    hasAdvanced = false;
    const { response: head, hash } = await request("HEAD");
    if (head.status === 404) return undefined;
    if (head.status >= 400) await refuse(head, signal);

    // Named by its content, so that two runs at once write the same bytes to the same places.
    const partFile = `${file}.${hash ?? process.pid}.part`;
    const had = hash ? await readIfThere(partFile) : undefined;
    const { response } = await request("GET", had?.length ? `bytes=${had.length}-` : undefined);
    if (response.status === 404) return undefined;
    const isNothingLeft = response.status === 416;
    if (!isNothingLeft && (!response.ok || response.headers.get("content-type")?.startsWith("text/html")))
      await refuse(response, signal);

    const parts: Uint8Array[] = had && response.status !== 200 ? [had] : [];
    let length = parts[0]?.length ?? 0;
    const left = Number(response.headers.get("content-length"));
    await mkdir(dirname(file), { recursive: true });
    const part = await open(partFile, constants.O_WRONLY | constants.O_CREAT);
    const progress = left > LARGE_FILE_BYTES ? reporter.progress(label, left) : undefined;
    try {
      for await (const bytes of isNothingLeft ? [] : response.body!) {
        await part.write(bytes, 0, bytes.length, length);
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
      await part.close();
      if (!hash) await rm(partFile);
    }

    const bytes = Buffer.concat(parts);
    const isSound = !hash || hash === hashOf(bytes, hash.length);
    if (isSound) await replaceFile(file, bytes);
    await rm(partFile, { force: true });
    if (!isSound) throw new Error("its checksum is not the one that the hub gave");
    return bytes;
  };

  try {
    return await pRetry(attempt, {
      retries: 3,
      minTimeout: 500,
      signal,
      shouldConsumeRetry: () => !hasAdvanced,
    });
  } finally {
    await dispatcher.destroy();
  }
}

/** Only the hub's own ETag is a file's hash, and only the hub names the commit. */
function hashIn({ headers, ok }: Response): string | undefined {
  const tag = headers.get("x-linked-etag") ?? (ok && headers.has("x-repo-commit") ? headers.get("etag") : "");
  return /^(?:W\/)?"?([0-9a-f]{40}|[0-9a-f]{64})"?$/.exec(tag ?? "")?.[1];
}

/** The SHA-256 of a large file, and Git's id of a small one. */
function hashOf(bytes: Uint8Array, digits: number): string {
  const hash = digits === 64 ? createHash("sha256") : createHash("sha1").update(`blob ${bytes.length}\0`);
  return hash.update(bytes).digest("hex");
}

async function refuse({ ok, status, headers }: Response, signal?: AbortSignal): Promise<never> {
  if (ok) throw new FinalError("the answer was a web page");
  if (status === 401 || status === 403)
    throw new FinalError(
      `status ${status}: there is no such model, or it needs an HF_TOKEN that may read it`,
    );
  if (status < 500 && status !== 408 && status !== 429) throw new FinalError(`status ${status}`);
  await sleep(1000 * Math.min(Number(headers.get("retry-after")) || 0, LONGEST_PAUSE_SECONDS), undefined, {
    signal,
  });
  throw new Error(`status ${status}`);
}
