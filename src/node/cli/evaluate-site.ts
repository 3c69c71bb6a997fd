import { type Command, Option } from "commander";
import { STAGES, type Stage } from "../../core/engine/results.ts";
import { badInput } from "../../core/errors.ts";
import type { SearchOptions } from "../../core/pipeline/options.ts";
import type { Site } from "../../core/site/site.ts";
import { type BeirOptions, isBeir, readBeirCorpus, readBeirQueries } from "../eval/beir.ts";
import { difference, evaluate } from "../eval/evaluate.ts";
import { readJudgedQueries } from "../eval/judgements.ts";
import type { JudgedQuery } from "../eval/metrics.ts";
import { describeReport, type Report } from "../eval/report.ts";
import { parseSettings } from "../eval/settings.ts";
import { failuresOf, parseThreshold } from "../eval/thresholds.ts";
import { ordersOf, runTrial } from "../eval/trial.ts";
import { type BundleOptions, writeBundle } from "../indexer/bundle/write-bundle.ts";
import { withScratch } from "../io/scratch.ts";
import { printable, terminal } from "../io/terminal.ts";
import { openSiteFolder } from "../open-site.ts";
import { repeated, wholeNumber, withBundleOptions } from "./arguments.ts";

const BEIR_GROUP = "For a BEIR folder:";

export function addEval(program: Command): void {
  const command = program
    .command("eval")
    .description("measure each stage on judged queries")
    .argument("<site>", "an indexed site, or a folder in BEIR layout")
    .option("--queries <file>", "judged queries, as JSON Lines or CSV")
    .addOption(new Option("--up-to <stage>", "the last stage to measure").choices(STAGES).default("rerank"))
    .option("--pipeline <settings>", "a preset or search options, such as classic or k=60,alpha=0.5", named)
    .option("--compare <settings>", "compare with these settings", named)
    .option("--compare-site <dir>", "compare with another indexed site, or bundle")
    .option(
      "--fail-below <threshold>",
      "exit with 1 below 0.7, model=0.7 or model.hit@5=0.9 (repeatable)",
      repeated,
    )
    .option("--worst <n>", "how many of the worst queries to list", wholeNumber(0, Infinity), 10)
    .option("--json", "print the figures as JSON")
    .optionsGroup(BEIR_GROUP)
    .option("--split <name>", "which judgements in qrels/ (default: test)")
    .option("--queries-from <folder>", "take the queries' text from another BEIR folder")
    .option("--output <dir>", "keep the bundle here")
    .action(evaluateSite);
  withBundleOptions(command);
}

interface Named {
  name: string;
  settings: SearchOptions;
}

interface EvalOptions extends BundleOptions, BeirOptions {
  queries?: string;
  upTo: Stage;
  pipeline?: Named;
  compare?: Named;
  compareSite?: string;
  failBelow?: string[];
  worst: number;
  json?: boolean;
  output?: string;
}

function named(name: string): Named {
  return { name, settings: parseSettings(name) };
}

async function evaluateSite(folder: string, options: EvalOptions, command: Command): Promise<void> {
  const report = isBeir(folder)
    ? await reportOnBeir(folder, options)
    : await reportOn(folder, queriesOfSite(folder, options, command), options);
  console.log(options.json ? JSON.stringify(report, null, 2) : printable(describeReport(report)));
  if (report.failures.length > 0) throw badInput(report.failures.join(" "));
}

function queriesOfSite(folder: string, { queries }: EvalOptions, command: Command): JudgedQuery[] {
  const stray = command.options.find(
    (option) =>
      option.helpGroupHeading === BEIR_GROUP &&
      command.getOptionValueSource(option.attributeName()) === "cli",
  );
  if (queries && !stray) return readJudgedQueries(queries);
  const advice = stray
    ? `${stray.long} does not apply to a site that is indexed already.`
    : "For a site, give --queries.";
  throw badInput(`${folder} has no corpus.jsonl, as a BEIR folder would. ${advice}`);
}

async function reportOnBeir(folder: string, options: EvalOptions): Promise<Report> {
  const queries = options.queries
    ? readJudgedQueries(options.queries)
    : readBeirQueries(folder, options, terminal.note);
  const documents = readBeirCorpus(folder);
  const reportIn = async (output: string) => {
    await writeBundle(documents, { output, root: "./" }, options, terminal);
    return reportOn(output, queries, options);
  };
  return options.output ? reportIn(options.output) : withScratch(reportIn);
}

async function reportOn(folder: string, queries: JudgedQuery[], options: EvalOptions): Promise<Report> {
  const { upTo, pipeline, compare, compareSite, failBelow = [], worst } = options;
  const site = await openSiteFolder(folder);
  let other = site;
  try {
    if (compareSite) other = await openSiteFolder(compareSite);
    const thresholds = failBelow.map((text) => parseThreshold(text, ordersOf(site, upTo)));
    const trialOf = (site: Site, chosen?: Named) =>
      runTrial(site, queries, { ...chosen?.settings, upTo }, terminal);

    const ours = await trialOf(site, pipeline);
    const theirs = compare || compareSite ? await trialOf(other, compare ?? pipeline) : undefined;
    const evaluation = evaluate(ours, worst);
    return {
      ...evaluation,
      comparison: theirs && {
        name: [compareSite, compare?.name].filter(Boolean).join(" and "),
        ...evaluate(theirs, worst),
        difference: difference(ours, theirs),
      },
      failures: failuresOf(thresholds, evaluation.overall),
    };
  } finally {
    await Promise.all([site.close(), other.close()]);
  }
}
