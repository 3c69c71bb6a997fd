import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { rulesIn } from "../core/analysis/analysers.ts";
import { InklingError } from "../core/errors.ts";
import { addressOf, BUNDLE_FOLDER, MANIFEST_FILE, parseManifest } from "../core/format/manifest.ts";
import type { OpenBundle } from "../core/site/build.ts";
import { Site, type SitePipeline } from "../core/site/site.ts";
import { SiteEngines } from "../core/site/site-engines.ts";
import { folderReader } from "./io/folder-reader.ts";
import { startModelThread } from "./models/runtime.ts";

const MAX_RERANK_THREADS = 4;

/** Opens the bundle of a site on disk. `folder` is the site, or the bundle itself. */
export async function openSiteFolder(folder: string, options: SitePipeline = {}): Promise<Site> {
  const bundle = [join(folder, BUNDLE_FOLDER), folder].find((bundle) =>
    existsSync(join(bundle, MANIFEST_FILE)),
  );
  if (!bundle) throw new InklingError("no-index", `${folder} has no index. Run "inkling index" on it first.`);
  const path = join(bundle, MANIFEST_FILE);
  const read = folderReader(bundle);
  const openBundle = async (): Promise<OpenBundle> => {
    const manifest = parseManifest(await readFile(path, "utf8"), path);
    const resolve = (url: string) => (/^https?:/.test(url) ? url : `/${url}`);
    const engines = new SiteEngines().open([{ manifest, read, resolve, rules: rulesIn }]);
    return {
      manifests: [manifest],
      engines: (run) => run(engines),
      blob: async (name) => new Blob([await read(addressOf({ sharedModels: manifest.sharedFolder }, name))]),
    };
  };
  const cores = Math.min(availableParallelism(), MAX_RERANK_THREADS);
  return Site.open(
    openBundle,
    { devices: async () => ["wasm"], start: startModelThread, needsRuntime: false, cores },
    options,
  );
}
