import type { Command } from "commander";
import { MAX_TIME_BUDGET } from "../../core/config.ts";
import { indexSite } from "../indexer/index-site.ts";
import { printable } from "../io/terminal.ts";
import { wholeNumber, withBundleOptions } from "./arguments.ts";
import { settleOptions, withReadingOptions } from "./reading-options.ts";

export function addIndex(program: Command): void {
  withBundleOptions(withReadingOptions(program.command("index")))
    .option("--no-keyword-only", "overrule the config file's keywordOnly")
    .description("index a built site into <site>/inkling/")
    .argument("[site]", "the folder of built HTML")
    .option("--output <dir>", "write the bundle here instead")
    .option("--from-disk", "also write what pages need to search when opened over file://")
    .option("--list-dropped", "name each dropped page, with the reason")
    .option(
      "--time-budget <seconds>",
      "past this, ship keyword search, and let the next build go on embedding",
      wholeNumber(1, MAX_TIME_BUDGET),
    )
    .action(async (site: string | undefined, _, command: Command) => {
      console.log(printable((await indexSite(await settleOptions(site, command))).summary));
    });
}
