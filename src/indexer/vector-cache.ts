import { createHash, randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";

const KEY_BYTES = 16;
const CHECKSUM_BYTES = 4;

/**
 * One model's vectors, by the hash of what was embedded. Each run appends to a file of its own, so runs can
 * overlap and an interrupted one keeps its work. A record is a key, an int8 vector, and the CRC-32 of both.
 */
export class VectorCache {
  private readonly vectors = new Map<string, Buffer>();
  private readonly log: string;

  constructor(folder: string, dimensions: number) {
    mkdirSync(folder, { recursive: true });
    this.log = join(folder, `${randomUUID()}.vectors`);
    const size = KEY_BYTES + dimensions;
    for (const name of readdirSync(folder).filter((name) => name.endsWith(".vectors"))) {
      const file = readFileSync(join(folder, name));
      for (let at = 0; at + size + CHECKSUM_BYTES <= file.length; at += size + CHECKSUM_BYTES) {
        const record = file.subarray(at, at + size);
        if (crc32(record) === file.readUInt32LE(at + size)) this.remember(record);
      }
    }
  }

  static keyOf(input: unknown): string {
    return createHash("sha256").update(JSON.stringify(input)).digest().toString("latin1", 0, KEY_BYTES);
  }

  /** The vector's int8 components, as bytes. */
  get(key: string): Uint8Array | undefined {
    return this.vectors.get(key);
  }

  put(key: string, vector: Int8Array): void {
    const record = Buffer.concat([Buffer.from(key, "latin1"), Buffer.from(vector.buffer)]);
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(record));
    appendFileSync(this.log, Buffer.concat([record, checksum]));
    this.remember(record);
  }

  private remember(record: Buffer): void {
    this.vectors.set(record.toString("latin1", 0, KEY_BYTES), record.subarray(KEY_BYTES));
  }
}
