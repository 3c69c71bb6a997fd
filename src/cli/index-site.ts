import { join, posix, resolve } from "node:path";
import { InklingError } from "../errors.ts";
import { DEFAULT_GLOB, type PageOptions, pathInside, readPages } from "../indexer/pages.ts";
import { type BundleOptions, cacheFolder, writeBundle } from "../indexer/write-bundle.ts";
import { BUNDLE_FOLDER } from "../store/manifest.ts";
import { describeBundle, describeDropped } from "./summary.ts";
import { printable, terminal } from "./terminal.ts";

export interface IndexOptions extends PageOptions, BundleOptions {
  output?: string;
  listDropped?: boolean;
}

export async function indexSite(site: string, options: IndexOptions): Promise<void> {
  const output = options.output ?? join(site, BUNDLE_FOLDER);
  const cache = cacheFolder(options);
  if (
    !options.keywordOnly &&
    [site, output].some((folder) => pathInside(resolve(folder), resolve(cache)) !== undefined)
  ) {
    throw new InklingError(
      "bad-input",
      `The cache, ${cache}, would be published with the site. Choose a --cache outside it.`,
    );
  }

  const { documents, dropped } = readPages(site, options);
  if (options.listDropped)
    for (const { id, reason } of dropped) console.log(printable(`Dropped ${id}: ${reason}`));
  if (documents.length === 0) {
    const cause =
      dropped.length > 0 ? describeDropped(dropped) : `No file matches ${options.glob ?? DEFAULT_GLOB}.`;
    throw new InklingError("bad-input", `There is no page to index in ${site}. ${cause}`);
  }

  // A bundle written elsewhere is taken to be deployed where the default one would be.
  const place = pathInside(resolve(site), resolve(output)) ?? BUNDLE_FOLDER;
  const root = `${posix.relative(`/${place}`, "/") || "."}/`;
  const bundle = await writeBundle(documents, { output, root }, options, terminal);
  console.log(printable(await describeBundle(bundle, { pages: documents.length, dropped, output, place })));
}
