/** `inkling viewer`: builds the sets and stages them with the app, whose source is in `ui/viewer`. */
import { basename, join } from "node:path";
import type { Config } from "../../core/config.ts";
import { Addresses } from "../../core/documents/addresses.ts";
import { badInput } from "../../core/errors.ts";
import {
  CATALOG_FILE,
  CATALOG_FORMAT,
  type Catalog,
  type DocSet,
  type Download,
  FOLDERS,
} from "../../core/format/catalog.ts";
import { allAssets, filesOf, MANIFEST_FILE, type Manifest } from "../../core/format/manifest.ts";
import { encodeJson } from "../../core/util/bytes.ts";
import { type BundleOptions, cacheFolder, writeBundle, writeModels } from "../indexer/bundle/write-bundle.ts";
import { describeLeftOut, describeUnmatched, type LeftOut } from "../indexer/left-out.ts";
import { fingerprint } from "../io/files.ts";
import type { Reporter } from "../io/reporter.ts";
import { withScratch } from "../io/scratch.ts";
import { addApp, PAGE_FILE, SERVICE_WORKER_FILE } from "./app-files.ts";
import { checkOutput, publishViewer } from "./ledger.ts";
import { readSet } from "./read-set.ts";
import { type Source, sourcesOf } from "./source.ts";
import { filesIn, Staging } from "./staging.ts";

/** The files that change under their names, in the order in which they are published. */
const ENTRIES = [CATALOG_FILE, SERVICE_WORKER_FILE, PAGE_FILE];
/** From a bundle to the viewer's folder. */
const ROOT = "../../";

/** An install's time goes by its number of files. Larger blobs would slow a search from the host. */
const SHARD_SCALE = 4;

export interface ViewerOptions extends BundleOptions, Pick<Config, "exclude" | "keep"> {
  out: string;
  title?: string;
  maxFiles: number;
}

/** What the steps of one run share. */
interface Job {
  staging: Staging;
  scratch: string;
  options: BundleOptions;
  reporter: Reporter;
  leftOut: LeftOut;
}

/** Turns folders of documentation into a viewer in the folder `out`. */
export async function writeViewer(
  folders: readonly string[],
  { out, title, exclude, keep, maxFiles, ...options }: ViewerOptions,
  reporter: Reporter,
): Promise<{ catalog: Catalog; fileCount: number; leftOut: LeftOut }> {
  const sources = sourcesOf(folders, { exclude, keep }, [out, cacheFolder(options)]);
  const unmatched =
    exclude?.filter((pattern) => sources.every((each) => each.unmatched.includes(pattern))) ?? [];
  for (const pattern of unmatched) reporter.note(describeUnmatched(pattern));
  const leftOut: LeftOut = { dropped: [], omitted: [], unmatched };
  checkOutput(out, ENTRIES);
  return withScratch(async (scratch) => {
    const staging = new Staging(join(scratch, "staging"));
    const sharedModels = { folder: join(scratch, FOLDERS.models), url: ROOT + FOLDERS.models };
    const job = {
      staging,
      scratch,
      reporter,
      leftOut,
      options: { ...options, sharedModels, filters: ["set"] },
    };
    const sets: DocSet[] = [];
    for (const source of sources) sets.push(await addSet(source, job));
    const models = options.keywordOnly ? undefined : await addModels(job);
    const name = title ?? (sets.length > 1 ? "Documentation" : sets[0]!.title);
    const { app, entries } = await addApp(name, staging);
    const catalog: Catalog = { inklingViewer: CATALOG_FORMAT, app, sets, models };
    await staging.addAll("", [[CATALOG_FILE, encodeJson(catalog)], ...entries]);

    // With the ledger.
    const fileCount = staging.files.size + 1;
    if (fileCount > maxFiles) {
      throw badInput(
        `The viewer would have ${fileCount} files, and the limit is ${maxFiles}. Leave some out with --exclude, or raise --max-files if your host allows more.`,
      );
    }
    await publishViewer(staging, out, ENTRIES);
    return { catalog, fileCount, leftOut };
  });
}

async function addSet(
  source: Source,
  { staging, scratch, options, reporter, leftOut }: Job,
): Promise<DocSet> {
  const { id, title, root } = source;
  reporter.note(`Reading ${title} from ${root}.`);
  const { documents, contents, files, failures, dropped, omitted } = await readSet(source, staging);
  leftOut.dropped = leftOut.dropped.concat(dropped.map((page) => ({ ...page, id: `${id}/${page.id}` })));
  leftOut.omitted = leftOut.omitted.concat(omitted.map((page) => ({ ...page, id: `${id}/${page.id}` })));
  for (const { path, cause } of failures) reporter.note(`${path} is not searched. ${cause}`);
  if (documents.length === 0) {
    const causes = describeLeftOut({ dropped, omitted, unmatched: [] });
    throw badInput([`${root} has no HTML, Markdown or PDF with text in it.`, ...causes].join(" "));
  }

  const output = join(scratch, "sets", id);
  // The sets are searched as one site, in which two pages must not share an id.
  const pages = documents.map((page) => ({
    ...page,
    id: `${id}/${page.id}`,
    url: `${encodeURIComponent(id)}/${page.url}`,
    links: page.links?.map((link) => ({ ...link, id: `${id}/${link.id}` })),
    metadata: { set: id },
  }));
  const { manifest } = await writeBundle(
    pages,
    { output, root: ROOT },
    { ...options, siteName: basename(root), shardScale: SHARD_SCALE },
    reporter,
  );
  const list = await staging.addJson(contents);
  const bundle = await addBundle(output, manifest, staging);
  const home = new Addresses(contents.map(([path]) => path)).pageAt("");
  return {
    id,
    title,
    pageCount: documents.length,
    contents: list.path,
    home: home ?? (documents.length === 1 ? documents[0]!.id : undefined),
    modelFolders: allAssets(manifest).map(({ folder }) => folder),
    ...(await staging.addDownload(bundle.folder, [list, ...bundle.files, ...files])),
  };
}

async function addModels({ staging, scratch, options, reporter }: Job): Promise<Download> {
  const output = join(scratch, "own", "bundle");
  const { folder, files } = await addBundle(output, await writeModels(output, options, reporter), staging);
  return staging.addDownload(folder, [
    ...files,
    ...(await staging.addAll(FOLDERS.models, filesIn(options.sharedModels!.folder))),
  ]);
}

/** Without the library's scripts, which the app has. A manifest names its blobs by content, so it names the version. */
async function addBundle(output: string, manifest: Manifest, staging: Staging) {
  const written = filesIn(output);
  const folder = `${FOLDERS.bundles}${fingerprint([written.get(MANIFEST_FILE)!])}/`;
  const grammars = manifest.indexes.flatMap(({ grammar }) => grammar ?? []);
  const paths = [MANIFEST_FILE, ...filesOf({ ...manifest, scripts: grammars })];
  const files = paths.map((path): [string, Uint8Array] => [path, written.get(path)!]);
  return { folder, files: await staging.addAll(folder, files) };
}
