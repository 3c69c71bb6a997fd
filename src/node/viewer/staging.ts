import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { isBlobPath } from "../../core/format/blobs.ts";
import { type Download, documentPath, type StoredFile } from "../../core/format/catalog.ts";
import { encodeJson } from "../../core/util/bytes.ts";
import { pack, replaceFile } from "../io/files.ts";
import { pathInside } from "../io/site-files.ts";

/** Far below the 25 MiB that hosts allow, so that a cut download loses little. */
const PART_BYTES = 4 * 2 ** 20;

export function hashOf(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex").slice(0, 16);
}

/** Every file under a folder, by its path there. */
export function filesIn(folder: string): Map<string, Uint8Array> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => pathInside(folder, join(entry.parentPath, entry.name))!);
  return new Map(paths.sort().map((path) => [path, readFileSync(join(folder, path))]));
}

/** The viewer's files, gathered in a scratch folder so that a run that fails has published nothing. */
export class Staging {
  readonly files = new Map<string, StoredFile>();

  constructor(readonly folder: string) {}

  async add(path: string, bytes: Uint8Array): Promise<StoredFile> {
    await replaceFile(join(this.folder, path), bytes);
    const unpackedHash = isBlobPath(path) ? hashOf(gunzipSync(bytes)) : undefined;
    const file = { path, bytes: bytes.length, hash: hashOf(bytes), unpackedHash };
    this.files.set(path, file);
    return file;
  }

  async addAll(folder: string, files: Iterable<[string, Uint8Array]>): Promise<StoredFile[]> {
    const added: StoredFile[] = [];
    for (const [path, bytes] of files) added.push(await this.add(folder + path, bytes));
    return added;
  }

  /** Named by content, so that a new version of a set shares what is unchanged. */
  async addDocument(bytes: Uint8Array): Promise<StoredFile[]> {
    const parts: StoredFile[] = [];
    for (let start = 0; start < bytes.length; start += PART_BYTES)
      parts.push(await this.addPacked(bytes.subarray(start, start + PART_BYTES)));
    return parts;
  }

  addJson(value: unknown): Promise<StoredFile> {
    return this.addPacked(encodeJson(value));
  }

  async addDownload(folder: string, files: readonly StoredFile[]): Promise<Download> {
    const distinct = [...new Map(files.map((file) => [file.path, file])).values()];
    const inventory = await this.addJson(distinct);
    return { folder, inventory, bytes: distinct.reduce((sum, { bytes }) => sum + bytes, inventory.bytes) };
  }

  private async addPacked(bytes: Uint8Array): Promise<StoredFile> {
    const packed = await pack(bytes);
    return this.add(documentPath(hashOf(packed)), packed);
  }
}
