import type { Command } from "commander";
import { describePage, describeSite, pageNamed, pageReport, siteReport } from "../indexer/inspect.ts";
import { readSite } from "../indexer/pages/pages.ts";
import { listSite, siteRoot } from "../io/site-files.ts";
import { printable } from "../io/terminal.ts";
import { settleOptions, withReadingOptions } from "./reading-options.ts";

export function addInspect(program: Command): void {
  withReadingOptions(program.command("inspect"))
    .description("show what is read from a site or one of its pages, and what is left out and why")
    .argument("[site]", "the folder of built HTML")
    .argument("[page]", "a page's path in the site, or its address")
    .option("--json", "print the report as JSON")
    .action(inspectSite);
}

async function inspectSite(
  folder: string | undefined,
  page: string | undefined,
  { json }: { json?: boolean },
  command: Command,
): Promise<void> {
  const { site, ...options } = await settleOptions(folder, command);
  const id = page && pageNamed(page, listSite(siteRoot(site)).files);
  const read = await readSite(site, { ...options, inspected: id ?? "" });
  const print = <Report>(report: Report, describe: (report: Report) => string) =>
    console.log(json ? JSON.stringify(report, null, 2) : printable(describe(report)));
  if (id) print(pageReport(read, id), describePage);
  else print(siteReport(read), describeSite);
}
