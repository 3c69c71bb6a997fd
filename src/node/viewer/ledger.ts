import { readFile, rm, rmdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { InklingError } from "../../core/errors.ts";
import { encodeJson } from "../../core/util/bytes.ts";
import { readIfThere, replaceFile } from "../io/files.ts";
import { pathInside } from "../io/site-files.ts";
import { type Draft, hashOf } from "./staging.ts";

/** Lists each file that a run wrote, with its hash. No other file is ever replaced or removed. */
const LEDGER_FILE = "viewer-files.json";

type Entry = [path: string, hash: string];

/** Copies the draft to `out`, and then removes what only earlier runs needed. It can be cut off and run again. */
export async function publishDraft(draft: Draft, out: string): Promise<void> {
  const earlier = await readLedger(out);
  const current = Array.from(draft.files.values(), ({ path, hash }): Entry => [path, hash]);
  const own = new Set([...earlier, ...current].map(String));
  const isOwn = async (path: string) => {
    const found = await readIfThere(join(out, path));
    return !found || own.has(String([path, hashOf(found)]));
  };
  const writeLedger = (files: Entry[]) =>
    replaceFile(join(out, LEDGER_FILE), encodeJson({ inklingViewerFiles: files }));

  for (const [path] of current) if (!(await isOwn(path))) throw foreign(join(out, path));
  await writeLedger([...earlier, ...current]);
  for (const [path] of current) await replaceFile(join(out, path), await readFile(join(draft.folder, path)));
  for (const [path] of earlier) if (!draft.files.has(path) && (await isOwn(path))) await remove(out, path);
  await writeLedger(current);
}

/** Fails at once for a folder that holds someone else's site, rather than after the indexing. */
export async function checkOutput(out: string, paths: readonly string[]): Promise<void> {
  const written = new Set((await readLedger(out)).map(([path]) => path));
  for (const path of paths)
    if (!written.has(path) && (await readIfThere(join(out, path)))) throw foreign(join(out, path));
}

async function readLedger(out: string): Promise<Entry[]> {
  const found = await readIfThere(join(out, LEDGER_FILE));
  if (!found) return [];
  try {
    const entries: Entry[] = JSON.parse(found.toString()).inklingViewerFiles;
    return entries.filter(([path]) => pathInside(resolve(out), resolve(out, path)) === path);
  } catch {
    throw foreign(join(out, LEDGER_FILE));
  }
}

/** Also the folders that this leaves empty. */
async function remove(out: string, path: string): Promise<void> {
  await rm(join(out, path), { force: true });
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder))
    await rmdir(join(out, folder)).catch(() => {});
}

function foreign(path: string): InklingError {
  return new InklingError(
    "bad-input",
    `${path} is not a file that Inkling wrote, or has been changed since. Move it, or choose another --out.`,
  );
}
