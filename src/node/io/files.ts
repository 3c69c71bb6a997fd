/** What Node code needs of its machine: files, threads, the terminal and a local server. */
import { createHash } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Bytes } from "../../core/util/bytes.ts";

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

/** A reader, or a crash, meets the old file or the new one and never a part. An unchanged file is not touched. */
export async function replaceFile(path: string, bytes: Uint8Array): Promise<void> {
  if ((await readIfThere(path))?.equals(bytes)) return;
  await mkdir(dirname(path), { recursive: true });
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    await writeFile(temporary, bytes);
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}
