import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Bytes } from "../../core/util/bytes.ts";
import { distribute } from "../../core/util/distribute.ts";
import { replaceFile, writeError } from "../io/files.ts";
import type { Reporter } from "../io/reporter.ts";

const CONCURRENCY = 8;

/**
 * The folder that builds share, on which none of them relies. An entry is one or more files, with their checksum in
 * `<entry>.sum`. One that is damaged or unreadable counts as missing, and one that cannot be written is not kept.
 */
export class CacheFolder {
  private hasComplained = false;

  constructor(
    readonly path: string,
    private readonly reporter: Pick<Reporter, "note">,
  ) {}

  async read(name: string): Promise<Bytes | undefined> {
    return (await this.readAll(name, [name]))?.[0];
  }

  async readAll(entry: string, names: readonly string[]): Promise<Bytes[] | undefined> {
    const sum = await this.readUnchecked(`${entry}.sum`);
    if (!sum) return undefined;
    const files = await distribute(CONCURRENCY, names, (name) => this.readUnchecked(name));
    return files.every((file) => !!file) && sum.equals(sumOf(entry, files)) ? files : undefined;
  }

  /** For a caller that has a checksum of its own. */
  readUnchecked(name: string): Promise<Buffer<ArrayBuffer> | undefined> {
    return readFile(join(this.path, name)).catch(() => undefined);
  }

  has(name: string): boolean {
    return existsSync(join(this.path, name));
  }

  /** Whether it was ever written with a checksum. */
  hasSum(entry: string): boolean {
    return this.has(`${entry}.sum`);
  }

  write(name: string, bytes: Uint8Array): Promise<void> {
    return this.writeAll(name, [name], [bytes]);
  }

  async writeAll(entry: string, names: readonly string[], files: readonly Uint8Array[]): Promise<void> {
    await this.change(`${entry}.sum`, async (sum) => {
      await distribute(CONCURRENCY, [...names.entries()], ([at, name]) =>
        replaceFile(join(this.path, name), files[at]!),
      );
      await replaceFile(sum, sumOf(entry, files));
    });
  }

  /** Gives nothing where `act` fails. */
  async change<Value>(name: string, act: (path: string) => Promise<Value>): Promise<Value | undefined> {
    return act(join(this.path, name)).catch((error) => void this.couldNotWrite(name, error));
  }

  couldNotWrite(name: string, error: unknown): void {
    if (this.hasComplained) return;
    this.hasComplained = true;
    const { message } = writeError(join(this.path, name), error);
    this.reporter.note(
      `${message} The build goes on, but the next will repeat what the cache could not keep.`,
    );
  }
}

/** CRC-32 finds accidents, at a speed that a build with nothing to do does not feel. */
function sumOf(entry: string, files: readonly Uint8Array[]): Buffer {
  return Buffer.from([entry, ...files.map((file) => `${file.length} ${crc32(file)}`)].join("\n"));
}
