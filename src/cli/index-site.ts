import { basename, join, posix, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import picomatch from "picomatch";
import { type Config, LINK_STYLES } from "../config/config.ts";
import { findConfig, loadConfig } from "../config/load-config.ts";
import { DROPPED_KINDS } from "../documents/html.ts";
import { InklingError } from "../errors.ts";
import { DEFAULT_GLOB, pathInside, readPages } from "../indexer/pages.ts";
import { cacheFolder, writeBundle } from "../indexer/write-bundle.ts";
import { removeDiskFiles, writeDiskFiles } from "../offline/write-disk-files.ts";
import { BUNDLE_FOLDER } from "../store/manifest.ts";
import { withBundleOptions } from "./arguments.ts";
import { describeBundle, describeDropped } from "./summary.ts";
import { printable, terminal } from "./terminal.ts";

export function addIndex(program: Command): void {
  withBundleOptions(program.command("index"))
    .option("--no-keyword-only", "overrule the config file's keywordOnly")
    .description("index a built site into <site>/inkling/")
    .argument("[site]", "the folder of built HTML")
    .option("--config <file>", "read options from here (default: inkling.config.* in the working folder)")
    .option("--no-config", "read no config file")
    .option("--output <dir>", "write the bundle here instead")
    .option("--glob <pattern>", "which files are pages", DEFAULT_GLOB)
    .option("--exclude <pattern>", "leave out these pages (repeatable)", (value, all: string[] = []) => [
      ...all,
      value,
    ])
    .option("--content <selector>", "index only these elements, and only pages that have one", joinSelectors)
    .option("--skip <selector>", "leave out these elements", joinSelectors)
    .option("--keep <kinds>", `keep pages that would be dropped: ${DROPPED_KINDS.join(",")}`, droppedKinds)
    .addOption(
      new Option(
        "--link-style <style>",
        "link to /guide/ (the default), /guide or /guide/index.html",
      ).choices(LINK_STYLES),
    )
    .option("--from-disk", "also write what pages need to search when opened over file://")
    .option("--no-versions", "do not look for versions of the site")
    .option("--list-dropped", "name each dropped page, with the reason")
    .action(async (site: string | undefined, _, command: Command) =>
      indexSite(await settleOptions(site, command)),
    );
}

/** The flags that were typed, over the config file. */
async function settleOptions(site: string | undefined, command: Command): Promise<Config> {
  const typed = Object.entries(command.opts()).filter(
    ([name]) => command.getOptionValueSource(name) === "cli",
  );
  const { config = findConfig(), ...flags }: Config & { config?: string | false } = Object.fromEntries(typed);
  if (config) terminal.note(`Using ${config}.`);
  return { ...(config && (await loadConfig(config))), ...flags, ...(site && { site }) };
}

async function indexSite({ site, ...options }: Config): Promise<void> {
  if (!site) {
    throw new InklingError(
      "bad-input",
      'Name the folder of built HTML: "inkling index <site>", or "site" in a config file.',
    );
  }
  const output = options.output ?? join(site, BUNDLE_FOLDER);
  const cache = cacheFolder({ cache: options.cache });
  if (
    !options.keywordOnly &&
    [site, output].some((folder) => pathInside(resolve(folder), resolve(cache)) !== undefined)
  ) {
    throw new InklingError(
      "bad-input",
      `The cache, ${cache}, would be published with the site. Choose a --cache outside it.`,
    );
  }

  const { documents, dropped, versions, ...keys } = readPages(site, options);
  if (options.listDropped)
    for (const { id, reason } of dropped) console.log(printable(`Dropped ${id}: ${reason}`));
  if (documents.length === 0) {
    const cause =
      dropped.length > 0 ? describeDropped(dropped) : `No file matches ${options.glob ?? DEFAULT_GLOB}.`;
    throw new InklingError("bad-input", `There is no page to index in ${site}. ${cause}`);
  }

  for (const pattern of Object.keys(options.boosts ?? {})) {
    const matches = picomatch(pattern);
    if (!documents.some(({ id }) => matches(id)))
      terminal.note(`The boost for "${pattern}" matches no page.`);
  }

  // A bundle written elsewhere is taken to be deployed where the default one would be.
  const place = pathInside(resolve(site), resolve(output)) ?? BUNDLE_FOLDER;
  const root = `${posix.relative(`/${place}`, "/") || "."}/`;
  const bundleOptions = {
    ...options,
    ...keys,
    siteName: basename(resolve(site)),
    versions: versions.size > 0 ? [...versions] : undefined,
  };
  const bundle = await writeBundle(documents, { output, root }, bundleOptions, terminal);
  await (options.fromDisk ? writeDiskFiles(output, bundle.manifest, documents) : removeDiskFiles(output));
  console.log(printable(await describeBundle(bundle, { pages: documents.length, dropped, output, place })));
}

function joinSelectors(selector: string, earlier?: string): string {
  return earlier ? `${earlier}, ${selector}` : selector;
}

function droppedKinds(text: string, earlier: string[] = []): string[] {
  const kinds = text.split(",").map((kind) => kind.trim());
  if (kinds.every((kind) => DROPPED_KINDS.some((known) => known === kind))) return [...earlier, ...kinds];
  throw new InvalidArgumentError(`The kinds are ${DROPPED_KINDS.join(", ")}.`);
}
