#!/usr/bin/env node
import { Command, InvalidArgumentError, Option } from "commander";
import { version } from "../../package.json";
import { DROPPED_KINDS } from "../documents/html.ts";
import { messageOf } from "../errors.ts";
import { DEFAULT_GLOB } from "../indexer/pages.ts";
import { STAGES } from "../search/results.ts";
import { evaluateSite } from "./evaluate-site.ts";
import { indexSite } from "./index-site.ts";
import { searchSite } from "./search-site.ts";
import { DEFAULT_PORT, listen, staticHost } from "./serve.ts";
import { terminal } from "./terminal.ts";
import { writeModelsTo } from "./write-models.ts";

const program = new Command("inkling")
  .description("Search by words and by meaning for static sites.")
  .version(version);

withBundleOptions(program.command("index"))
  .description("index a built site into <site>/inkling/")
  .argument("<site>", "the folder of built HTML")
  .option("--output <dir>", "write the bundle here instead")
  .option("--glob <pattern>", "which files are pages", DEFAULT_GLOB)
  .option("--exclude <pattern>", "leave out these pages (repeatable)", (value, all: string[] = []) => [
    ...all,
    value,
  ])
  .option("--content <selector>", "index only these elements, and only pages that have one", joinSelectors)
  .option("--skip <selector>", "leave out these elements", joinSelectors)
  .option("--keep <kinds>", `keep pages that would be dropped: ${DROPPED_KINDS.join(",")}`, droppedKinds)
  .option("--list-dropped", "name each dropped page, with the reason")
  .action(indexSite);

program
  .command("search")
  .description("search an indexed site; put -- before a query that starts with a dash")
  .argument("<site>", "the site, or its bundle")
  .argument("<query...>")
  .addOption(new Option("--up-to <stage>", "the last stage to run (default: instant)").choices(STAGES))
  .option("--limit <n>", "the most hits to show", wholeNumber(1, Infinity), 10)
  .option("--json", "print the results as JSON")
  .action(searchSite);

program
  .command("eval")
  .description("measure each stage on judged queries")
  .argument("<site>", "an indexed site, or a folder in BEIR layout")
  .option("--queries <file>", "judged queries for a site, as JSON Lines")
  .addOption(new Option("--up-to <stage>", "the last stage to measure").choices(STAGES).default("rerank"))
  .option("--json", "print the figures as JSON")
  .optionsGroup("For indexing a BEIR folder:")
  .action(evaluateSite);
withBundleOptions(program.commands.at(-1)!);

withModelOptions(program.command("models"))
  .description("write the library and the models alone, for an app that has only collections")
  .argument("<dir>", "a folder that the app serves")
  .action(writeModelsTo);

program
  .command("serve")
  .description("serve a site to this machine")
  .argument("<site>")
  .option("--port <n>", "0 takes any free port", wholeNumber(0, 65535), DEFAULT_PORT)
  .action(async (site: string, { port }: { port: number }) => {
    console.log(`Serving ${site} at ${(await listen(staticHost(site), port)).url}`);
  });

function withBundleOptions(command: Command): Command {
  return withModelOptions(command).option("--keyword-only", "skip meaning and the models");
}

function withModelOptions(command: Command): Command {
  return command
    .option("--language <tag>", "the language of the text, which also picks the default models", languageTag)
    .option("--embedder <model>", "a folder, or owner/name[@revision] on the Hugging Face hub")
    .option("--reranker <model>", "the same, for the cross-encoder")
    .option("--no-reranker", "leave out the rerank stage")
    .option("--query-prefix <text>", "what the embedder expects before a query")
    .option("--passage-prefix <text>", "what the embedder expects before a passage")
    .option("--cache <dir>", "where models and vectors are kept between builds");
}

function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(
      `It must be a whole number from ${min} ${max < Infinity ? `to ${max}` : "up"}.`,
    );
  };
}

function languageTag(text: string): string {
  if (/^[a-z]{2,3}([-_][a-z\d]+)*$/i.test(text)) return text.toLowerCase().replaceAll("_", "-");
  throw new InvalidArgumentError("It must be a language tag, such as en or pt-BR.");
}

function joinSelectors(selector: string, earlier?: string): string {
  return earlier ? `${earlier}, ${selector}` : selector;
}

function droppedKinds(text: string, earlier: string[] = []): string[] {
  const kinds = text.split(",").map((kind) => kind.trim());
  if (kinds.every((kind) => DROPPED_KINDS.some((known) => known === kind))) return [...earlier, ...kinds];
  throw new InvalidArgumentError(`The kinds are ${DROPPED_KINDS.join(", ")}.`);
}

program.parseAsync().catch((error) => {
  terminal.note(`inkling: ${messageOf(error)}`);
  process.exitCode = 1;
});
