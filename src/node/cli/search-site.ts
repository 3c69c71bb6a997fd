import { type Command, Option } from "commander";
import { STAGES } from "../../core/engine/results.ts";
import type { SearchOptions } from "../../core/pipeline/options.ts";
import { printable, terminal } from "../io/terminal.ts";
import { openSiteFolder } from "../open-site.ts";
import { wholeNumber } from "./arguments.ts";

export function addSearch(program: Command): void {
  program
    .command("search")
    .description("search an indexed site; put -- before a query that starts with a dash")
    .argument("<site>", "the site, or its bundle")
    .argument("<query...>")
    .addOption(new Option("--up-to <stage>", "the last stage to run (default: instant)").choices(STAGES))
    .option("--limit <n>", "the most hits to show", wholeNumber(1, Infinity), 10)
    .option("--language <tag>", "search only this language (default: all)")
    .option("--verbatim", "do not complete or correct words")
    .option("--json", "print the results as JSON")
    .action(searchSite);
}

async function searchSite(
  folder: string,
  words: string[],
  { language, ...options }: SearchOptions & { language?: string; json?: boolean },
): Promise<void> {
  const site = await openSiteFolder(folder);
  const results = await site
    .search(words.join(" "), { ...options, languages: language ? [language] : "all" })
    .finally(() => site.close());
  if (options.json) return console.log(JSON.stringify(results, null, 2));

  const { hits, stage, shortfall, mendedQuery, distant } = results;
  if (shortfall) terminal.note(`Stopped at the ${stage} stage. ${shortfall.message}`);
  if (mendedQuery) terminal.note(`Searched for: ${mendedQuery}`);
  if (distant && hits.length > 0) terminal.note("Nothing is close. These are the nearest pages.");
  const entries = hits.map(({ title, sections: [best], excerpt }, at) => {
    const heading = `${at + 1}. ${[title, ...best!.headings.slice(-1)].join(" > ")}`;
    return [heading, best!.url, excerpt].filter(Boolean).join("\n   ");
  });
  console.log(printable(entries.join("\n\n") || "No results."));
}
