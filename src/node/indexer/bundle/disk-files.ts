import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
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
import { attempt } from "../../../core/util/attempt.ts";
import { slicesOf } from "../../../core/util/slices.ts";
import { packageFile } from "../../io/package-files.ts";
import type { Files } from "../../io/publish.ts";
import { SCRIPT_BANNER } from "../../io/scripts.ts";

/** What a page names in its `<script>`. */
const ANYWHERE_SCRIPT = "anywhere.js";
const CODE = ["disk-search.js", ANYWHERE_SCRIPT];

export type DiskPage = Pick<Document, "id" | "url">;

/** What a page needs to search the bundle when it is opened from disk, as steps of its publication. */
export function diskFiles(manifest: Manifest, documents: readonly DiskPage[]): Files[] {
  const files: Files = new Map();
  // Only the model stage reads these, and they are the largest.
  const tails = manifest.indexes.flatMap(({ segments }) =>
    segments.map(({ folder, vectors }) => blobName(folder, vectors?.tail ?? -1)),
  );
  for (const [folder, [count]] of Object.entries(manifest.folders)) {
    for (const [at, names] of slicesOf(partsOf({ folder, parts: count }), BLOBS_PER_SCRIPT).entries()) {
      files.set(DISK_FOLDER + scriptOf(folder, at * BLOBS_PER_SCRIPT), async (read) => {
        const blobs = await Promise.all(names.map((name) => (tails.includes(name) ? "" : read(name))));
        return holding(blobs.map((blob) => blob.toString("base64")));
      });
    }
  }
  for (const name of CODE) files.set(name, () => readFile(packageFile(`disk/${name}`)));
  const index: DiskIndex = {
    manifest,
    files: documents.flatMap(({ id, url }) => (url === urlOf(id, "file") ? [] : [[url, urlOf(id, "file")]])),
  };
  return [files, new Map([[DISK_FOLDER + INDEX_SCRIPT, () => holding(JSON.stringify(index))]])];
}

/** A page on disk must never search an earlier build. */
export function diskLeftovers(output: string): string[] {
  const names = attempt(() => readdirSync(join(output, DISK_FOLDER))) ?? [];
  return [...CODE, ...names.filter((name) => name.endsWith(".js")).map((name) => DISK_FOLDER + name)];
}

/** In ASCII, since a script from disk is read in its page's encoding. */
function holding(data: string | string[]): Uint8Array {
  const literal = JSON.stringify(data).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return Buffer.from(`${SCRIPT_BANNER}document.currentScript.data=${literal}`);
}
