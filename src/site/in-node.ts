import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { InklingError } from "../errors.ts";
import { startModelThread } from "../models/node-thread.ts";
import { Engine } from "../search/engine.ts";
import { folderReader } from "../store/folder.ts";
import { BUNDLE_FOLDER, MANIFEST_FILE, parseManifest } from "../store/manifest.ts";
import { Site } from "./site.ts";

const MAX_RERANK_THREADS = 4;

/** Opens the bundle of a site on disk. `folder` is the site, or the bundle itself. */
export async function openSiteFolder(folder: string): Promise<Site> {
  const bundle = [join(folder, BUNDLE_FOLDER), folder].find((bundle) =>
    existsSync(join(bundle, MANIFEST_FILE)),
  );
  if (!bundle) throw new InklingError("no-index", `${folder} has no index. Run "inkling index" on it first.`);
  const path = join(bundle, MANIFEST_FILE);
  return Site.open({
    async open() {
      const manifest = parseManifest(await readFile(path, "utf8"), path);
      const engine = new Engine(manifest.indexes[0]!, folderReader(bundle));
      return { manifest, engine: (ask) => ask(engine), isAlive: () => true, close() {} };
    },
    devices: async () => ["wasm"],
    startModel: startModelThread,
    needsRuntime: false,
    cores: Math.min(availableParallelism(), MAX_RERANK_THREADS),
    resolve: (url) => `/${url}`,
  });
}
