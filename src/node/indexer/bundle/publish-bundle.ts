import { readdirSync } from "node:fs";
import { lstat, readFile } from "node:fs/promises";
import { join, posix, relative, sep } from "node:path";
import { badInput, InklingError } from "../../../core/errors.ts";
import {
  addressOf,
  allAssets,
  assetsIn,
  blobName,
  FORMAT_VERSION,
  foldersOf,
  MANIFEST_FILE,
  type Manifest,
  parseManifest,
  partsOf,
} from "../../../core/format/manifest.ts";
import { attempt } from "../../../core/util/attempt.ts";
import { type Bytes, encodeJson } from "../../../core/util/bytes.ts";
import { pack } from "../../io/files.ts";
import { packageFile } from "../../io/package-files.ts";
import { type Files, type Publication, publish, refuseOthersFiles } from "../../io/publish.ts";
import { NOTICES_FILE, NOTICES_HEADING, SCRIPT_BANNER, scripts } from "../../io/scripts.ts";
import type { ModelCache } from "../../models/model-cache.ts";
import { noticesOf } from "../../models/notices.ts";
import { type DiskPage, diskFiles, diskLeftovers } from "./disk-files.ts";

const MAX_PARTS = 10_000;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
/** A blob, or what a run that was cut off had written of one beside it. */
const BLOB = /\/\d+\.bin(\.\d+\.tmp)?$/;

/** What a manifest says before its files are written. */
export type Contents = Omit<Manifest, "inkling" | "scripts">;

/** The manifest that is there, if it can be read. Refuses a folder in which someone else's file would be overwritten. */
export async function readOutput(output: string): Promise<Manifest | undefined> {
  refuseOthersFiles(output, [MANIFEST_FILE, NOTICES_FILE, ...scripts()], isOwn);
  for (const name of ["data", "models", "languages", "disk"]) {
    if ((await lstat(join(output, name)).catch(() => {}))?.isSymbolicLink())
      throw badInput(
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

export interface PublishOptions {
  modelCache: ModelCache;
  sharedModels?: { folder: string; url: string };
  /** The pages to be searched over `file://`, or `false` to remove what an earlier build wrote for that. */
  disk?: readonly DiskPage[] | false;
}

/**
 * Replacing the manifest is the one step that changes what visitors get. `contentsOver` is given the manifest that is
 * there once the folder is locked, since `index` and `models` each keep what the other wrote.
 */
export async function publishBundle(
  output: string,
  contentsOver: (earlier: Manifest | undefined) => Promise<Contents>,
  folders: ReadonlyMap<string, Bytes[]>,
  options: PublishOptions,
): Promise<{ manifest: Manifest; sizes: Map<string, number> }> {
  let manifest!: Manifest;
  const sizes = await publish(output, async () => {
    manifest = manifestOf(await contentsOver(await readOutput(output)), output, options);
    return publicationOf(manifest, folders, output, options);
  });
  return { manifest, sizes };
}

function manifestOf(contents: Contents, output: string, { sharedModels: shared }: PublishOptions): Manifest {
  return {
    inkling: FORMAT_VERSION,
    ...contents,
    sharedModels: shared?.url.replace(/\/?$/, "/"),
    sharedFolder: shared && `${relative(output, shared.folder).replaceAll(sep, "/") || "."}/`,
    scripts: [...scripts(), ...new Set(contents.indexes.flatMap(({ grammar }) => grammar ?? []))],
  };
}

async function publicationOf(
  manifest: Manifest,
  folders: ReadonlyMap<string, Bytes[]>,
  output: string,
  { modelCache, sharedModels: shared, disk }: PublishOptions,
): Promise<Publication> {
  const files: Files = new Map();
  for (const [folder, blobs] of folders) {
    const counts: [blobs: number, bytes: number] = [blobs.length, 0];
    manifest.folders[folder] = counts;
    for (const [number, blob] of blobs.entries()) {
      files.set(blobName(folder, number), async () => {
        const packed = await pack(blob);
        counts[1] += packed.length;
        return packed;
      });
    }
  }
  const pathOf = (name: string) => posix.normalize(addressOf({ sharedModels: manifest.sharedFolder }, name));
  await gatherAssets(manifest, modelCache, (name) => join(output, pathOf(name)));
  for (const name of allAssets(manifest).flatMap(partsOf))
    files.set(pathOf(name), () => modelCache.assets.packed(name));
  for (const name of manifest.scripts) files.set(name, () => readFile(packageFile(`browser/${name}`)));
  for (const [name, notice] of await noticesOf(manifest, (model) => modelCache.notice(model)))
    if (notice) files.set(pathOf(name), () => notice);

  // Other bundles may need what is in a shared folder.
  const parents = manifest.sharedFolder === "models/" ? ["data"] : ["data", "models"];
  const current = shared ? new Set(Object.keys(manifest.folders)) : foldersOf(manifest);
  return {
    steps: [
      files,
      new Map([[MANIFEST_FILE, () => encodeJson(manifest)]]),
      ...(disk ? diskFiles(manifest, disk) : []),
    ],
    isOwn,
    isImmutable: (path) => BLOB.test(path) || path.endsWith(`/${NOTICES_FILE}`),
    leftovers: () => [
      ...parents.flatMap((parent) => leftoversIn(output, parent, current)),
      ...(disk === undefined ? [] : diskLeftovers(output)),
    ],
  };
}

/** A model that the other command wrote need not be in this cache, and is then taken from the bundle. */
async function gatherAssets(
  manifest: Manifest,
  { assets }: ModelCache,
  fileOf: (name: string) => string,
): Promise<void> {
  const forCollections = Object.values(manifest.models ?? {}).flatMap((model) =>
    model ? assetsIn(model) : [],
  );
  for (const asset of allAssets(manifest)) {
    if ((await assets.load(asset)) || (await assets.adopt(asset, (name) => readFile(fileOf(name))))) continue;
    throw new InklingError(
      "blob-corrupt",
      `${fileOf(asset.folder)} is damaged, and the cache has no copy of it. Run ` +
        `"inkling ${forCollections.includes(asset) ? "models" : "index"}" again as before, or delete the bundle first.`,
    );
  }
}

/** Each kind of file that a bundle has starts in a way of its own, as far as it goes. */
function isOwn(path: string, content: Buffer): boolean {
  if (BLOB.test(path))
    return path.endsWith(".tmp") || content.subarray(0, 2).every((byte, at) => byte === GZIP_MAGIC[at]);
  if (path.endsWith(`/${NOTICES_FILE}`)) return true;
  const start = { [MANIFEST_FILE]: '{"inkling":', [NOTICES_FILE]: NOTICES_HEADING }[path] ?? SCRIPT_BANNER;
  // Trimming drops a byte order mark.
  const text = content.toString("utf8", 0, 100).trimStart();
  return text !== "" && start.startsWith(text.slice(0, start.length));
}

/** In folders that are named by their content: the blobs and notices of other builds, and halves of this one's. */
function leftoversIn(output: string, parent: string, current: ReadonlySet<string>): string[] {
  const list = (folder: string) =>
    attempt(() => readdirSync(join(output, folder), { withFileTypes: true })) ?? [];
  return list(parent)
    .filter((entry) => entry.isDirectory() && /^[0-9a-f]{16}$/.test(entry.name))
    .map(({ name }) => `${parent}/${name}`)
    .flatMap((folder) => {
      const names = list(folder).flatMap((file) => (file.isFile() ? file.name : []));
      // Naming a first blob has an empty folder removed too.
      const stale = current.has(folder) ? names.filter((name) => name.endsWith(".tmp")) : ["0.bin", ...names];
      return stale.map((name) => `${folder}/${name}`);
    })
    .filter((path) => BLOB.test(path) || (parent === "models" && path.endsWith(`/${NOTICES_FILE}`)));
}
