/** The indexer: `pages` reads a site into documents, and `bundle` indexes and publishes them. */
import { basename, join, posix, resolve } from "node:path";
import picomatch from "picomatch";
import type { Config } from "../../core/config.ts";
import { badInput } from "../../core/errors.ts";
import { BUNDLE_FOLDER } from "../../core/format/manifest.ts";
import { checkConfig } from "../config/check-config.ts";
import type { Reporter } from "../io/reporter.ts";
import { pathInside, realPath } from "../io/site-files.ts";
import { terminal } from "../io/terminal.ts";
import { cacheFolder, writeBundle } from "./bundle/write-bundle.ts";
import { describeLeftOut, describeUnmatched, listLeftOut } from "./left-out.ts";
import { listOf } from "./list-of.ts";
import type { IndexOptions, IndexResult } from "./options.ts";
import { readSite } from "./pages/pages.ts";
import { DEFAULT_GLOB } from "./pages/sources.ts";
import { describeBundle } from "./summary.ts";
import { warningsOf } from "./warnings.ts";

/** Indexes a folder of built HTML, pages and records that are not on disk, or both. It reads no config file. */
export async function indexSite({
  pages,
  records,
  reporter = terminal,
  ...config
}: IndexOptions): Promise<IndexResult> {
  const { site, timeBudget, ...options } = checkConfig(config);
  const deadline = timeBudget === undefined ? undefined : AbortSignal.timeout(Math.ceil(1000 * timeBudget));
  const output = options.output ?? (site && join(site, BUNDLE_FOLDER));
  if (!output || !(site || pages || records))
    throw badInput('Give a "site", or else "pages" or "records" and an "output".');
  checkFolders(site, output, options);

  const given = { pages: await listOf("pages", pages), records: await listOf("records", records) };
  const read = await readSite(site, { ...options, ...given });
  const { documents, dropped, versions, filters, sorts } = read;
  const leftOut = [...describeLeftOut(read), ...warningsOf(read)];
  const listed = options.listDropped ? listLeftOut(read) : [];
  if (documents.length === 0) {
    const cause =
      dropped.length > 0
        ? [...leftOut, ...listed].join("\n")
        : `No file matches ${options.glob ?? DEFAULT_GLOB}.`;
    throw badInput(`There is no page to index${site ? ` in ${site}` : ""}. ${cause}`);
  }
  for (const pattern of read.unmatched) reporter.note(describeUnmatched(pattern));
  for (const pattern of Object.keys(options.boosts ?? {})) {
    const matches = picomatch(pattern);
    if (!documents.some(({ id }) => matches(id)))
      reporter.note(`The boost for "${pattern}" matches no page.`);
  }

  // A bundle written elsewhere is taken to be deployed where the default one would be.
  const place = (site && pathInside(resolve(site), resolve(output))) ?? BUNDLE_FOLDER;
  const root = `${posix.relative(`/${place}`, "/") || "."}/`;
  const settled = {
    ...options,
    filters,
    sorts,
    siteName: site && basename(resolve(site)),
    versions: versions.size > 0 ? [...versions] : undefined,
    disk: !!options.fromDisk && documents.filter(({ isRecord }) => !isRecord),
  };
  let outOfTime = false;
  reporter.signal?.throwIfAborted();
  const bundle = await writeBundle(documents, { output, root }, settled, until(deadline, reporter)).catch(
    (error) => {
      if (!deadline?.aborted || error !== deadline.reason) throw error;
      outOfTime = true;
      reporter.note(
        `The time budget of ${timeBudget} s ran out, so this build has keyword search only. ` +
          `The next one goes on from the downloads and vectors in ${cacheFolder({ cache: options.cache })}.`,
      );
      return writeBundle(documents, { output, root }, { ...settled, keywordOnly: true }, reporter);
    },
  );
  const info = { pages: documents.length, output };
  const summary = await describeBundle(bundle, { ...info, leftOut, place, fromDisk: options.fromDisk });
  return { ...info, dropped, outOfTime, summary: [...listed, summary].join("\n") };
}

function checkFolders(site: string | undefined, output: string, { cache: given, keywordOnly }: Config): void {
  const holds = (folder: string | undefined, path: string, locate: (path: string) => string) =>
    folder !== undefined && pathInside(locate(folder), locate(path)) !== undefined;
  if (holds(site, output, resolve) && !holds(site, output, realPath))
    throw badInput(`${output} is a link out of the site. Remove it, or name its target with --output.`);
  const cache = cacheFolder({ cache: given });
  if (
    !keywordOnly &&
    [site, output].some((folder) => holds(folder, cache, resolve) || holds(folder, cache, realPath))
  )
    throw badInput(`The cache, ${cache}, would be published with the site. Choose a --cache outside it.`);
}

function until(deadline: AbortSignal | undefined, reporter: Reporter): Reporter {
  return {
    note: (message) => reporter.note(message),
    progress: (label, total) => reporter.progress(label, total),
    signal: AbortSignal.any([deadline ?? [], reporter.signal ?? []].flat()),
  };
}
