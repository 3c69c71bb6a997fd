/** What Node code needs of its machine: files, threads, the terminal and a local server. */
import { createHash, randomInt } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { getSystemErrorMap, promisify } from "node:util";
import { gzip } from "node:zlib";
import pRetry from "p-retry";
import { InklingError, messageOf } from "../../core/errors.ts";
import { attempt } from "../../core/util/attempt.ts";
import type { Bytes } from "../../core/util/bytes.ts";

/** What Windows says while a virus scanner or a server has the file open, also through WSL or a network share. */
const IN_USE = ["EPERM", "EBUSY", "EACCES"];

/** Sixteen hex digits that stand for these parts, in this order. */
export function fingerprint(parts: Iterable<string | Uint8Array>): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 16);
}

/** Compressed here, because hosts do not compress types that they do not know. */
export function pack(blob: Uint8Array): Promise<Bytes> {
  return promisify(gzip)(blob, { chunkSize: Math.max(1024, blob.length) });
}

export async function readIfThere(path: string): Promise<Buffer<ArrayBuffer> | undefined> {
  return readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return undefined;
    throw error;
  });
}

export function fileHolds(path: string, bytes: Uint8Array): boolean {
  return !!attempt(
    () =>
      statSync(path, { throwIfNoEntry: false })?.size === bytes.length && readFileSync(path).equals(bytes),
  );
}

/** A reader, or a crash, meets the old file or the new one and never a part. An unchanged file is not touched. */
export async function replaceFile(path: string, bytes: Uint8Array): Promise<void> {
  if (fileHolds(path, bytes)) return;
  // Not the process's id, which builds share when they run in one program, or each in a container.
  const temporary = `${path}.${randomInt(2 ** 47)}.tmp`;
  await writing(path, async () => {
    await mkdir(dirname(path), { recursive: true });
    try {
      await writeFile(temporary, bytes);
      await whenFree(() => rename(temporary, path));
    } catch (error) {
      await rm(temporary, { force: true }).catch(() => {});
      throw error;
    }
  });
}

/** Waits up to about ten seconds for another program to let go of a file that is to be renamed or removed. */
export function whenFree(change: () => Promise<void>): Promise<void> {
  const isInUse = (error: NodeJS.ErrnoException) => IN_USE.includes(error.code!);
  const patience = { retries: 15, minTimeout: 10, maxTimeout: 1000 };
  return pRetry(change, { ...patience, shouldRetry: ({ error }) => isInUse(error) });
}

export async function writing<Value>(path: string, write: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await write();
  } catch (error) {
    throw writeError(path, error);
  }
}

/** The system's own message names a temporary file, or for a full disk none at all. */
export function writeError(path: string, error: unknown): InklingError {
  if (error instanceof InklingError) return error;
  const [code, meaning] = getSystemErrorMap().get(Object(error).errno) ?? [];
  const cause = code ? `${meaning} (${code})` : messageOf(error);
  return new InklingError("storage", `${path} could not be written: ${cause}.`, { cause: error });
}
