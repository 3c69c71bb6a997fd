import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { readFile, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { InklingError } from "../../core/errors.ts";
import { attempt } from "../../core/util/attempt.ts";
import { fileHolds, replaceFile, whenFree, writeError } from "./files.ts";

const PREFIX = ".inkling-draft-";

/**
 * The files that a run will change in a folder, kept aside until all are written. A new draft removes any other. That
 * clears up after a run that was killed, and stops one that slept for so long that it lost its lock.
 */
export class Draft {
  private readonly place: string;
  /** Where each changed file waits, by its path from the folder. */
  private readonly waiting = new Map<string, string>();

  constructor(readonly folder: string) {
    this.place = mkdtempSync(join(folder, PREFIX));
    for (const name of readdirSync(folder))
      if (name.startsWith(PREFIX) && name !== basename(this.place)) discard(join(folder, name));
  }

  /** An unchanged file is not touched. */
  async add(path: string, bytes: Uint8Array): Promise<void> {
    if (fileHolds(join(this.folder, path), bytes)) return;
    const file = join(this.place, String(this.waiting.size));
    this.waiting.set(path, file);
    await this.change(path, () => writeFileSync(file, bytes));
  }

  read(path: string): Promise<Buffer> {
    return readFile(this.waiting.get(path) ?? join(this.folder, path));
  }

  /** The last thing that needs room on the disk. */
  async makeFolders(): Promise<void> {
    for (const parent of new Set(Array.from(this.waiting.keys(), dirname)))
      await this.change(parent, (target) => mkdirSync(target, { recursive: true }));
  }

  async moveIn(path: string): Promise<void> {
    const file = this.waiting.get(path);
    if (!file) return;
    await this.change(path, (target) =>
      whenFree(() => rename(file, target)).catch(async (error) => {
        // A folder of shared models may be on another disk.
        if (error.code !== "EXDEV") throw error;
        await replaceFile(target, await readFile(file));
      }),
    );
  }

  checkNotOvertaken(): void {
    if (existsSync(this.place)) return;
    throw new InklingError(
      "storage",
      `Another build took over ${this.folder} while this one was held up. Build again to replace what it wrote.`,
    );
  }

  discard(): void {
    discard(this.place);
  }

  private async change(path: string, act: (target: string) => unknown): Promise<void> {
    const target = join(this.folder, path);
    try {
      await act(target);
    } catch (error) {
      this.checkNotOvertaken();
      throw writeError(target, error);
    }
  }
}

/** What cannot be removed now, the next run tries again. */
function discard(place: string): void {
  attempt(() => rmSync(place, { recursive: true, force: true, maxRetries: 3 }));
}
