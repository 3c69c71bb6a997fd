import { InklingError } from "../errors.ts";
import type { Bytes } from "../util/bytes.ts";

/** All that the engine needs of a store: a blob's content, unpacked, by name. */
export type ReadBlob = (name: string) => Promise<Bytes>;

/** Blobs are gzipped, and gzip's checksum also catches a cut download or an HTML page in a blob's place. */
export async function unpack(packed: Bytes, name: string): Promise<Bytes> {
  try {
    return await through(new DecompressionStream("gzip"), packed);
  } catch {
    throw new InklingError("blob-corrupt", `${name} is damaged, or is not the file that the index wrote.`);
  }
}

export function pack(bytes: Bytes): Promise<Bytes> {
  return through(new CompressionStream("gzip"), bytes);
}

/** A blob is named by its number or its hash. Other `.bin` files, such as those of pdf.js, are not gzipped. */
export function isBlobPath(path: string): boolean {
  return /\/[\da-f]+\.bin$/.test(path);
}

/** Whether it starts as gzip does. */
export function isPacked(bytes: Bytes): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b && bytes[2] === 8;
}

async function through(codec: CompressionStream | DecompressionStream, bytes: Bytes): Promise<Bytes> {
  return new Uint8Array(await new Response(new Response(bytes).body!.pipeThrough(codec)).arrayBuffer());
}

export function missingBlob(name: string): InklingError {
  return new InklingError(
    "blob-missing",
    `${name} is missing. Deploy the whole folder that "inkling index" wrote.`,
  );
}

/** Collects the blobs of one folder and numbers them. */
export class BlobList {
  readonly blobs: Bytes[] = [];

  /** Shards and text blobs are `shardScale` times their usual size. */
  constructor(readonly shardScale = 1) {}

  /** Returns the first one's number. */
  add(blobs: readonly Bytes[]): number {
    const first = this.blobs.length;
    for (const blob of blobs) this.blobs.push(blob);
    return first;
  }
}
