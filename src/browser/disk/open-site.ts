/** A site on `file://`, whose bundle comes as classic scripts. The engine runs in the page, since no worker may start. */

import { rulesIn } from "../../core/analysis/analysers.ts";
import { InklingError, messageOf } from "../../core/errors.ts";
import { unpack } from "../../core/format/blobs.ts";
import {
  BLOBS_PER_SCRIPT,
  DISK_FOLDER,
  type DiskIndex,
  INDEX_SCRIPT,
  scriptOf,
} from "../../core/format/disk.ts";
import type { Platform } from "../../core/inference/models.ts";
import type { OpenBundle } from "../../core/site/build.ts";
import { Site } from "../../core/site/site.ts";
import { type BundleSource, SiteEngines } from "../../core/site/site-engines.ts";
import { memoize } from "../../core/util/memoize.ts";
import type { openSite as openOverHttp } from "../site/open-site.ts";
import { pageLocationIn } from "../site/page-location.ts";
import { folderUrl } from "../storage/folder-url.ts";
import { loadScript } from "./load-script.ts";

const SCRIPTS_IN_MEMORY = 64;

function refuseModels(): never {
  throw new InklingError(
    "model-unsupported",
    "The models need a web server, and this page was opened from disk.",
  );
}

const NO_PLATFORM: Platform = {
  devices: async () => refuseModels(),
  start: refuseModels,
  needsRuntime: false,
  cores: 1,
};

/** `baseUrl` is passed over: it says where the site is on its host. */
export const openSite: typeof openOverHttp = (url, { baseUrl, keep, ...options } = {}) => {
  const openBundle = async (): Promise<OpenBundle> => {
    const sources = await Promise.all([url].flat().map(folderUrl).map(sourceAt));
    const engines = new SiteEngines().open(sources);
    return {
      manifests: sources.map(({ manifest }) => manifest),
      pageLocation: () => pageLocationIn(sources.map(({ root }) => root)),
      // Copies, as a worker would give: the pipeline changes what it gets.
      engines: async (run) => structuredClone(await run(engines)),
      blob: async () => refuseModels(),
    };
  };
  return Site.open(openBundle, NO_PLATFORM, options);
};

async function sourceAt(bundle: string): Promise<BundleSource & { root: string }> {
  const load = <Data>(name: string, code: "no-index" | "blob-missing") =>
    loadScript<Data>(bundle + DISK_FOLDER + name).catch((error) => {
      throw new InklingError(code, messageOf(error), { cause: error });
    });
  const { manifest, files } = JSON.parse(await load<string>(INDEX_SCRIPT, "no-index")) as DiskIndex;
  const blobsIn = memoize((script: string) => load<string[]>(script, "blob-missing"), SCRIPTS_IN_MEMORY);
  const [root, paths] = [new URL(manifest.root, bundle).href, new Map(files)];
  return {
    manifest,
    root,
    resolve: (url) => new URL(paths.get(url) ?? url, root).href,
    rules: rulesIn,
    async read(name) {
      const [, folder, number] = /^(.*)\/(\d+)\.bin$/.exec(name)!;
      const text = (await blobsIn(scriptOf(folder!, Number(number))))[Number(number) % BLOBS_PER_SCRIPT]!;
      return unpack(
        Uint8Array.from(atob(text), (character) => character.charCodeAt(0)),
        name,
      );
    },
  };
}
