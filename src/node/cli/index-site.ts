import { type Command, Option } from "commander";
import { type Config, MAX_TIME_BUDGET } from "../../core/config.ts";
import { LINK_STYLES } from "../../core/documents/addresses.ts";
import { badInput } from "../../core/errors.ts";
import { findConfig, loadConfig } from "../config/load-config.ts";
import { indexSite } from "../indexer/index-site.ts";
import { DEFAULT_GLOB } from "../indexer/pages/pages.ts";
import { printable, terminal } from "../io/terminal.ts";
import { keepOption, repeated, wholeNumber, withBundleOptions } from "./arguments.ts";

export function addIndex(program: Command): void {
  withBundleOptions(program.command("index"))
    .option("--no-keyword-only", "overrule the config file's keywordOnly")
    .description("index a built site into <site>/inkling/")
    .argument("[site]", "the folder of built HTML")
    .option("--config <file>", "read options from here (default: inkling.config.* in the working folder)")
    .option("--no-config", "read no config file")
    .option("--output <dir>", "write the bundle here instead")
    .option("--glob <pattern>", "which files are pages", DEFAULT_GLOB)
    .option("--exclude <pattern>", "leave out these pages or folders (repeatable)", repeated)
    .option("--content <selector>", "index only these elements, and only pages that have one", joinSelectors)
    .option("--skip <selector>", "leave out these elements", joinSelectors)
    .addOption(keepOption())
    .addOption(
      new Option(
        "--link-style <style>",
        "link to /guide/, /guide or /guide/index.html (default: as the site does)",
      ).choices(LINK_STYLES),
    )
    .option("--from-disk", "also write what pages need to search when opened over file://")
    .option("--no-versions", "do not look for versions of the site")
    .option("--list-dropped", "name each dropped page, with the reason")
    .option(
      "--time-budget <seconds>",
      "past this, ship keyword search, and let the next build go on embedding",
      wholeNumber(1, MAX_TIME_BUDGET),
    )
    .action(async (site: string | undefined, _, command: Command) => {
      const options = await settleOptions(site, command);
      if (!options.site)
        throw badInput('Name the folder of built HTML: "inkling index <site>", or "site" in a config file.');
      console.log(printable((await indexSite(options)).summary));
    });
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

function joinSelectors(selector: string, earlier?: string): string {
  return earlier ? `${earlier}, ${selector}` : selector;
}
