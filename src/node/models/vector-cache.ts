import { createHash, randomUUID } from "node:crypto";
import { appendFileSync, closeSync, mkdirSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { attempt } from "../../core/util/attempt.ts";
import type { CacheFolder } from "./cache-folder.ts";

const KEY_BYTES = 16;
const CHECKSUM_BYTES = 4;
const RECORDS_A_READ = 4096;

/**
 * One model's vectors, by the hash of what was embedded. Each run appends to a file of its own, so runs can
 * overlap and an interrupted one keeps its work. A record is a key, an int8 vector, and the CRC-32 of both.
 */
export class VectorCache {
  /** Given up when a write fails, since half a record would hide all that came after it. */
  private log: string | undefined;
  private readonly folder: string;

  constructor(
    private readonly cache: CacheFolder,
    model: string,
    private readonly dimensions: number,
  ) {
    this.folder = join(cache.path, "vectors", model);
    this.log = `vectors/${model}/${randomUUID()}.vectors`;
  }

  static keyOf(input: unknown): string {
    return createHash("sha256").update(JSON.stringify(input)).digest().toString("latin1", 0, KEY_BYTES);
  }

  /** Goes through the files, which may be far larger than memory. A vector's bytes are valid only during the call. */
  scan(isWanted: (key: string) => boolean, take: (key: string, vector: Uint8Array) => void): void {
    const size = KEY_BYTES + this.dimensions;
    const stride = size + CHECKSUM_BYTES;
    const block = Buffer.alloc(stride * RECORDS_A_READ);
    for (const name of attempt(() => readdirSync(this.folder)) ?? []) {
      const file = name.endsWith(".vectors")
        ? attempt(() => openSync(join(this.folder, name), "r"))
        : undefined;
      if (file === undefined) continue;
      for (let length = block.length; length === block.length; ) {
        length = attempt(() => readSync(file, block)) ?? 0;
        for (let at = 0; at + stride <= length; at += stride) {
          const key = block.toString("latin1", at, at + KEY_BYTES);
          if (isWanted(key) && crc32(block.subarray(at, at + size)) === block.readUInt32LE(at + size))
            take(key, block.subarray(at + KEY_BYTES, at + size));
        }
      }
      closeSync(file);
    }
  }

  put(key: string, vector: Int8Array): void {
    if (!this.log) return;
    const record = Buffer.concat([Buffer.from(key, "latin1"), Buffer.from(vector.buffer)]);
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(record));
    try {
      mkdirSync(this.folder, { recursive: true });
      appendFileSync(join(this.cache.path, this.log), Buffer.concat([record, checksum]));
    } catch (error) {
      this.cache.couldNotWrite(this.log, error);
      this.log = undefined;
    }
  }
}
