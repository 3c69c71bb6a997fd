/** The options that say how a site is read, which `index` and `inspect` share. */
import { type Command, Option } from "commander";
import type { Config } from "../../core/config.ts";
import { LINK_STYLES } from "../../core/documents/addresses.ts";
import { badInput } from "../../core/errors.ts";
import { findConfig, loadConfig } from "../config/load-config.ts";
import { DEFAULT_GLOB } from "../indexer/pages/sources.ts";
import { terminal } from "../io/terminal.ts";
import { keepOption, repeated } from "./arguments.ts";

export function withReadingOptions(command: Command): Command {
  return command
    .option("--config <file>", "read options from here (default: inkling.config.* in the working folder)")
    .option("--no-config", "read no config file")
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
    .option("--no-versions", "do not look for versions of the site");
}

/** The flags that were typed, over the config file. */
export async function settleOptions(
  site: string | undefined,
  command: Command,
): Promise<Config & { site: string }> {
  const typed = Object.entries(command.opts()).filter(
    ([name]) => command.getOptionValueSource(name) === "cli",
  );
  const { config = findConfig(), ...flags }: Config & { config?: string | false } = Object.fromEntries(typed);
  if (config) terminal.note(`Using ${config}.`);
  const options = { ...(config && (await loadConfig(config))), ...flags, ...(site && { site }) };
  if (!options.site)
    throw badInput(
      `Name the folder of built HTML: "inkling ${command.name()} <site>", or "site" in a config file.`,
    );
  return { ...options, site: options.site };
}

function joinSelectors(selector: string, earlier?: string): string {
  return earlier ? `${earlier}, ${selector}` : selector;
}
