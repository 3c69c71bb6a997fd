import { mkdirSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { lstat, readdir, readFile, rm, rmdir } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { InklingError } from "../../../core/errors.ts";
import {
  addressOf,
  allAssets,
  blobName,
  FORMAT_VERSION,
  foldersOf,
  MANIFEST_FILE,
  type Manifest,
  parseManifest,
  partsOf,
} from "../../../core/format/manifest.ts";
import { type Bytes, encodeJson } from "../../../core/util/bytes.ts";
import { distribute } from "../../../core/util/distribute.ts";
import { pack, readIfThere, replaceFile, someoneElses } from "../../io/files.ts";
import { packageFile } from "../../io/package-files.ts";
import { NOTICES_FILE, NOTICES_HEADING, SCRIPT_BANNER, scripts } from "../../io/scripts.ts";
import { noticesOf } from "../../models/notices.ts";

const LANES = Array.from({ length: 8 });
const MAX_PARTS = 10_000;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

/** What a manifest says before its files are written. */
export type Contents = Omit<Manifest, "inkling" | "scripts">;

/** The manifest that is there, if it can be read. Refuses a folder in which someone else's file would be overwritten. */
export async function readOutput(output: string): Promise<Manifest | undefined> {
  await refuseOthersFiles(output, [MANIFEST_FILE, NOTICES_FILE, ...scripts()]);
  for (const name of ["data", "models", "languages", "disk"]) {
    if ((await lstat(join(output, name)).catch(() => {}))?.isSymbolicLink())
      throw new InklingError(
        "bad-input",
        `${join(output, name)} is a symbolic link, and Inkling does not write through one. Remove it.`,
      );
  }
  try {
    const manifest = parseManifest(await readFile(join(output, MANIFEST_FILE), "utf8"), output);
    // Its models are copied into the next build, so they may name nothing else.
    const isSound = allAssets(manifest).every(
      ({ folder, parts }) => /^models\/[0-9a-f]{16}$/.test(folder) && parts < MAX_PARTS,
    );
    return isSound ? manifest : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Writes the new blobs beside the old ones and then replaces the manifest, which is the one step that changes
 * what visitors get. Only then are older builds removed. Returns the size of each file written.
 */
export async function publish(
  output: string,
  contents: Contents,
  folders: ReadonlyMap<string, Bytes[]>,
  modelCache: string,
  shared?: { folder: string; url: string },
): Promise<{ manifest: Manifest; sizes: Map<string, number> }> {
  const manifest: Manifest = {
    inkling: FORMAT_VERSION,
    ...contents,
    sharedModels: shared?.url.replace(/\/?$/, "/"),
    sharedFolder: shared && `${relative(output, shared.folder).replaceAll(sep, "/") || "."}/`,
    scripts: [...scripts(), ...new Set(contents.indexes.flatMap(({ grammar }) => grammar ?? []))],
  };
  const files = new Map<string, () => Promise<Uint8Array>>();
  for (const [folder, blobs] of folders) {
    for (const [number, blob] of blobs.entries()) files.set(blobName(folder, number), () => pack(blob));
  }
  const pathOf = (name: string) => join(output, addressOf({ sharedModels: manifest.sharedFolder }, name));
  for (const name of allAssets(manifest).flatMap(partsOf)) {
    // A model that the other command wrote need not be in this cache.
    files.set(name, async () => (await readIfThere(join(modelCache, name))) ?? readFile(pathOf(name)));
  }
  await refuseOthersFiles(output, manifest.scripts);
  for (const name of manifest.scripts) files.set(name, () => readFile(packageFile(`browser/${name}`)));
  for (const [name, notice] of await noticesOf(manifest, modelCache))
    if (notice) files.set(name, async () => notice);

  const fresh = new Set(
    [...folders.keys()].filter((folder) => mkdirSync(pathOf(folder), { recursive: true })),
  );
  const sizes = new Map<string, number>();
  const write = async (name: string, bytes: Uint8Array) => {
    // No manifest names a new folder yet, so nobody can meet half a file there.
    if (fresh.has(dirname(name))) writeFileSync(pathOf(name), bytes);
    else await replaceFile(pathOf(name), bytes);
    sizes.set(name, bytes.length);
  };
  await distribute(LANES, [...files], async (_, [name, content]) => write(name, await content()));
  for (const [folder, blobs] of folders)
    manifest.folders[folder] = [
      blobs.length,
      blobs.reduce((sum, _, at) => sum + sizes.get(blobName(folder, at))!, 0),
    ];
  await write(MANIFEST_FILE, encodeJson(manifest));
  // Other bundles may need what is in a shared folder.
  const holdsShared = manifest.sharedFolder === "models/";
  await removeLeftovers(
    output,
    holdsShared ? ["data"] : ["data", "models"],
    shared ? new Set(Object.keys(manifest.folders)) : foldersOf(manifest),
  );
  return { manifest, sizes };
}

async function refuseOthersFiles(output: string, names: readonly string[]): Promise<void> {
  for (const name of names) {
    const start = { [MANIFEST_FILE]: '{"inkling":', [NOTICES_FILE]: NOTICES_HEADING }[name] ?? SCRIPT_BANNER;
    const found = await readIfThere(join(output, name));
    if (found?.length && found.toString("utf8", 0, start.length) !== start) {
      throw someoneElses(join(output, name));
    }
  }
}

/** Removes only what is named and packed as the indexer does it, and a folder only if that leaves it empty. */
async function removeLeftovers(
  output: string,
  parents: string[],
  current: ReadonlySet<string>,
): Promise<void> {
  for (const parent of parents) {
    for (const entry of await readdir(join(output, parent), { withFileTypes: true }).catch(() => [])) {
      if (!entry.isDirectory() || !/^[0-9a-f]{16}$/.test(entry.name)) continue;
      const folder = join(output, parent, entry.name);
      const leftover = current.has(`${parent}/${entry.name}`)
        ? /^\d+\.bin\.\d+\.tmp$/
        : /^\d+\.bin(\.\d+\.tmp)?$/;
      const names = (await readdir(folder, { withFileTypes: true })).flatMap((file) =>
        file.isFile() && leftover.test(file.name) ? file.name : [],
      );
      for (const path of names.map((name) => join(folder, name)))
        if (path.endsWith(".tmp") || readFileSync(path).subarray(0, 2).equals(GZIP_MAGIC)) unlinkSync(path);
      if (parent === "models" && !current.has(`models/${entry.name}`))
        await rm(join(folder, NOTICES_FILE), { force: true });
      await rmdir(folder).catch(() => {});
    }
    await rmdir(join(output, parent)).catch(() => {});
  }
}
