import { createHash } from "node:crypto";

/** The hub names a large file by its SHA-256, and a small one by Git's id. */
export function isHash(text: string): boolean {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
}

export function hasHash(bytes: Uint8Array, hash: string): boolean {
  const hasher =
    hash.length === 64 ? createHash("sha256") : createHash("sha1").update(`blob ${bytes.length}\0`);
  return hasher.update(bytes).digest("hex") === hash;
}
