import { unpack } from "../../core/format/blobs.ts";
import { type Asset, partsOf } from "../../core/format/manifest.ts";
import { type Bytes, concat } from "../../core/util/bytes.ts";
import { distribute } from "../../core/util/distribute.ts";
import { slicesOf } from "../../core/util/slices.ts";
import { fingerprint, pack } from "../io/files.ts";
import type { CacheFolder } from "./cache-folder.ts";

/** Small enough to show progress by, and to lose little when a download breaks off. */
const PART_BYTES = 2 ** 21;
const CONCURRENCY = 8;

type Shape = Omit<Asset, "bytes">;

/**
 * The parts of models and runtimes, laid out in the cache as they will be in a bundle. A build holds on to those that
 * it has made or checked, so nothing that happens to the cache afterwards reaches the bundle.
 */
export class AssetStore {
  private readonly parts = new Map<string, Bytes>();

  constructor(private readonly cache: CacheFolder) {}

  async add(file: Bytes, partBytes = PART_BYTES): Promise<Asset> {
    const asset = { folder: folderOf(file), parts: Math.ceil(file.length / partBytes) };
    if (!(await this.load(asset)))
      await this.keep(asset, await distribute(CONCURRENCY, slicesOf(file, partBytes), pack));
    return { ...asset, bytes: partsOf(asset).reduce((sum, name) => sum + this.packed(name).length, 0) };
  }

  /** Whether it is at hand, or whole in the cache. */
  async load(asset: Shape): Promise<boolean> {
    const names = partsOf(asset);
    if (names.every((name) => this.parts.has(name))) return true;
    const packed = await this.cache.readAll(asset.folder, names);
    if (packed) this.hold(asset, packed);
    return !!packed;
  }

  /** Takes a copy from elsewhere, if it is what its folder is named for. */
  async adopt(asset: Shape, read: (name: string) => Promise<Bytes>): Promise<boolean> {
    try {
      const packed = await distribute(CONCURRENCY, partsOf(asset), read);
      const file = concat(await distribute(CONCURRENCY, packed, (part) => unpack(part, asset.folder)));
      if (folderOf(file) !== asset.folder) return false;
      await this.keep(asset, packed);
      return true;
    } catch {
      return false;
    }
  }

  /** A part of an asset that has been added, loaded or adopted. */
  packed(name: string): Bytes {
    return this.parts.get(name)!;
  }

  unpacked(name: string): Promise<Bytes> {
    return unpack(this.packed(name), name);
  }

  private keep(asset: Shape, packed: readonly Bytes[]): Promise<void> {
    this.hold(asset, packed);
    return this.cache.writeAll(asset.folder, partsOf(asset), packed);
  }

  private hold(asset: Shape, packed: readonly Bytes[]): void {
    for (const [at, name] of partsOf(asset).entries()) this.parts.set(name, packed[at]!);
  }
}

function folderOf(file: Bytes): string {
  return `models/${fingerprint([file])}`;
}
