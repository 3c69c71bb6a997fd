import { readdir, readFile, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { urlOf } from "../../../core/documents/addresses.ts";
import type { Document } from "../../../core/documents/document.ts";
import {
  BLOBS_PER_SCRIPT,
  DISK_FOLDER,
  type DiskIndex,
  INDEX_SCRIPT,
  scriptOf,
} from "../../../core/format/disk.ts";
import { blobName, type Manifest, partsOf } from "../../../core/format/manifest.ts";
import { slicesOf } from "../../../core/util/slices.ts";
import { readIfThere, replaceFile, someoneElses } from "../../io/files.ts";
import { packageFile } from "../../io/package-files.ts";
import { SCRIPT_BANNER } from "../../io/scripts.ts";

/** What a page names in its `<script>`. */
const ANYWHERE_SCRIPT = "anywhere.js";
const CODE = ["disk-search.js", ANYWHERE_SCRIPT];

/** Adds to the bundle in `output` what a page needs to search it when opened from disk. */
export async function writeDiskFiles(
  output: string,
  manifest: Manifest,
  documents: readonly Document[],
): Promise<void> {
  const files = new Map<string, () => Promise<Uint8Array>>();
  // Only the model stage reads these, and they are the largest.
  const tails = manifest.indexes.flatMap(({ segments }) =>
    segments.map(({ folder, vectors }) => blobName(folder, vectors?.tail ?? -1)),
  );
  const read = (name: string) => (tails.includes(name) ? "" : readFile(join(output, name), "base64"));
  for (const [folder, [count]] of Object.entries(manifest.folders)) {
    for (const [at, names] of slicesOf(partsOf({ folder, parts: count }), BLOBS_PER_SCRIPT).entries()) {
      files.set(DISK_FOLDER + scriptOf(folder, at * BLOBS_PER_SCRIPT), async () =>
        holding(await Promise.all(names.map(read))),
      );
    }
  }
  for (const name of CODE) files.set(name, () => readFile(packageFile(`disk/${name}`)));
  const index: DiskIndex = {
    manifest,
    files: documents.flatMap(({ id, url }) => (url === urlOf(id, "file") ? [] : [[url, urlOf(id, "file")]])),
  };
  files.set(DISK_FOLDER + INDEX_SCRIPT, async () => holding(JSON.stringify(index)));

  for (const name of files.keys()) {
    if (await isOthers(join(output, name))) {
      throw someoneElses(join(output, name));
    }
  }
  for (const [name, content] of files) await replaceFile(join(output, name), await content());
  await removeDiskFiles(output, new Set(files.keys()));
}

/** So that a page on disk never searches an earlier build. */
export async function removeDiskFiles(output: string, spared?: ReadonlySet<string>): Promise<void> {
  const data = (await readdir(join(output, DISK_FOLDER)).catch(() => [])).filter((name) =>
    name.endsWith(".js"),
  );
  for (const name of [...CODE, ...data.map((name) => DISK_FOLDER + name)])
    if (!spared?.has(name) && !(await isOthers(join(output, name))))
      await rm(join(output, name), { force: true });
  if (data.length > 0) await rmdir(join(output, DISK_FOLDER)).catch(() => {});
}

/** In ASCII, since a script from disk is read in its page's encoding. */
function holding(data: string | string[]): Uint8Array {
  const literal = JSON.stringify(data).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return Buffer.from(`${SCRIPT_BANNER}document.currentScript.data=${literal}`);
}

async function isOthers(path: string): Promise<boolean> {
  const found = await readIfThere(path);
  return !!found && !found.subarray(0, 100).includes(SCRIPT_BANNER);
}
