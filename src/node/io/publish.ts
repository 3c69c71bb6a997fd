import { mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { badInput } from "../../core/errors.ts";
import { attempt } from "../../core/util/attempt.ts";
import { distribute } from "../../core/util/distribute.ts";
import { replaceFile } from "./files.ts";

const CONCURRENCY = 8;
/** The lock of a run that was killed is taken over after this long. */
const STALE_LOCK_MS = 10_000;

/** Files by their paths from the folder. Each is made only when it is about to be written. */
export type Files = Map<string, () => Uint8Array | Promise<Uint8Array>>;

/** Whether Inkling wrote this file. No other is replaced or removed. */
type IsOwn = (path: string, content: Buffer) => boolean;

export interface Publication {
  /** Written one after another, so that no file is there before those that it names. */
  steps: Files[];
  isOwn: IsOwn;
  /** Files that are named by their content, and may be written whatever is in their place. */
  isImmutable?(path: string): boolean;
  /** Where earlier runs may have left files that are no longer needed. */
  leftovers(): string[];
  /** Runs last, while the folder is still locked. */
  finish?(): Promise<void>;
}

/**
 * Writes new files beside the old ones, and only then removes those, so that a visitor, a failure or another run
 * always meets a whole build. `plan` is called once the folder is locked. Returns the size of each file written.
 */
export async function publish(
  folder: string,
  plan: () => Publication | Promise<Publication>,
): Promise<Map<string, number>> {
  const release = await lock(folder);
  try {
    const { steps, isOwn, isImmutable = () => false, leftovers, finish } = await plan();
    const paths = steps.flatMap((files) => [...files.keys()]);
    const mutable = paths.filter((path) => !isImmutable(path));
    refuseOthersFiles(folder, mutable, isOwn);
    // The lock covers no folder outside this one.
    const parents = new Set(paths.filter((path) => isImmutable(path) && !path.startsWith("..")).map(dirname));
    const fresh = new Set(
      [...parents].filter((parent) => mkdirSync(join(folder, parent), { recursive: true })),
    );

    const sizes = new Map<string, number>();
    for (const files of steps) {
      await distribute(CONCURRENCY, [...files], async ([path, make]) => {
        const bytes = await make();
        // Nothing names a new folder yet, so nobody can meet half a file there.
        if (fresh.has(dirname(path))) writeFileSync(join(folder, path), bytes);
        else await replaceFile(join(folder, path), bytes);
        sizes.set(path, bytes.length);
      });
    }
    const unneeded = leftovers().filter((path) => !sizes.has(path));
    remove(folder, unneeded, isOwn);
    await finish?.();
    return sizes;
  } finally {
    await release();
  }
}

/** Call it before slow work too, so that a wrong folder fails at once. */
export function refuseOthersFiles(folder: string, paths: readonly string[], isOwn: IsOwn): void {
  const foreign = paths.find((path) => {
    const content = attempt(() => readFileSync(join(folder, path)));
    return content?.length && !isOwn(path, content);
  });
  if (foreign === undefined) return;
  throw badInput(
    `${join(folder, foreign)} is not a file that Inkling wrote, or has been changed since. Move it, or choose another output folder.`,
  );
}

/** Also the folders that this leaves empty. */
function remove(folder: string, paths: readonly string[], isOwn: IsOwn): void {
  for (const path of paths) {
    const content = attempt(() => readFileSync(join(folder, path)));
    if (content && isOwn(path, content)) rmSync(join(folder, path));
  }
  for (let parent of new Set(paths.map(dirname)))
    for (; parent !== "."; parent = dirname(parent)) attempt(() => rmdirSync(join(folder, parent)));
}

async function lock(folder: string): Promise<() => Promise<void>> {
  // Not at the top: importing it adds signal handlers to the process.
  const { default: lockfile } = await import("proper-lockfile");
  mkdirSync(folder, { recursive: true });
  const options = { lockfilePath: join(folder, ".inkling-lock"), stale: STALE_LOCK_MS, onCompromised() {} };
  for (;;) {
    try {
      const release = await lockfile.lock(folder, options);
      return () => release().catch(() => {});
    } catch (error) {
      // Its own retries would also wait for a folder that cannot be written.
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
      await sleep(100);
    }
  }
}
