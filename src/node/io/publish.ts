import { mkdirSync, readFileSync, rmdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { badInput } from "../../core/errors.ts";
import { attempt } from "../../core/util/attempt.ts";
import { distribute } from "../../core/util/distribute.ts";
import { Draft } from "./draft.ts";
import { whenFree, writing } from "./files.ts";

const CONCURRENCY = 8;
/** The lock of a run that was killed is taken over after this long. */
const STALE_LOCK_MS = 10_000;

/** Files by their paths from the folder. Each is made when it is about to be written, and may read an earlier step's. */
export type Files = Map<
  string,
  (read: (path: string) => Promise<Buffer>) => Uint8Array | Promise<Uint8Array>
>;

/** Whether Inkling wrote this file. No other is replaced or removed. */
type IsOwn = (path: string, content: Buffer) => boolean;

export interface Publication {
  /** Put in place one after another, so that no file is there before those that it names. */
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
 * Writes every new file aside, then moves them in, and only then removes the old ones, so that a visitor, a failure or
 * another run always meets a whole build. `plan` is called once the folder is locked. Returns the size of each file.
 */
export async function publish(
  folder: string,
  plan: () => Publication | Promise<Publication>,
): Promise<Map<string, number>> {
  const release = await writing(folder, () => lock(folder));
  let draft: Draft | undefined;
  try {
    draft = await writing(folder, () => new Draft(folder));
    return await carryOut(await plan(), draft);
  } finally {
    draft?.discard();
    await release();
  }
}

async function carryOut(
  { steps, isOwn, isImmutable, leftovers, finish }: Publication,
  draft: Draft,
): Promise<Map<string, number>> {
  const paths = steps.map((files) => [...files.keys()]);
  const mutable = paths.flat().filter((path) => !isImmutable?.(path));
  refuseOthersFiles(draft.folder, mutable, isOwn);

  const sizes = new Map<string, number>();
  for (const files of steps) {
    await distribute(CONCURRENCY, [...files], async ([path, make]) => {
      const bytes = await make((earlier) => draft.read(earlier));
      await draft.add(path, bytes);
      sizes.set(path, bytes.length);
    });
  }
  await draft.makeFolders();
  for (const step of paths) await distribute(CONCURRENCY, step, (path) => draft.moveIn(path));

  const unneeded = leftovers().filter((path) => !sizes.has(path));
  // After the listing, which would otherwise hold the files of the run that took over.
  draft.checkNotOvertaken();
  await remove(draft.folder, unneeded, isOwn);
  await finish?.();
  return sizes;
}

/** Call it before slow work too, so that a wrong folder fails at once. */
export function refuseOthersFiles(folder: string, paths: readonly string[], isOwn: IsOwn): void {
  const foreign = paths.find((path) => {
    const content = attempt(() => readFileSync(join(folder, path)));
    // A crash of the machine can leave a file empty, or all zeros.
    return content?.some(Boolean) && !isOwn(path, content);
  });
  if (foreign === undefined) return;
  throw badInput(
    `${join(folder, foreign)} is not a file that Inkling wrote, or has been changed since. Move it, or choose another output folder.`,
  );
}

/** Also the folders that this leaves empty. */
async function remove(folder: string, paths: readonly string[], isOwn: IsOwn): Promise<void> {
  await distribute(CONCURRENCY, paths, async (path) => {
    const file = join(folder, path);
    const content = attempt(() => readFileSync(file));
    if (content && isOwn(path, content)) await whenFree(() => rm(file, { force: true }));
  });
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
