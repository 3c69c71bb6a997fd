import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { InklingError } from "../errors.ts";
import { type Evaluation, evaluate } from "../evaluation/evaluate.ts";
import { type JudgedQuery, readBeir, readJudgedQueries } from "../evaluation/judgements.ts";
import { type BundleOptions, writeBundle } from "../indexer/write-bundle.ts";
import type { Stage } from "../search/results.ts";
import { STAGES } from "../search/results.ts";
import { openSiteFolder } from "../site/in-node.ts";
import { withBundleOptions } from "./arguments.ts";
import { plural, printable, terminal } from "./terminal.ts";

export function addEval(program: Command): void {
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
}

export interface EvalOptions extends BundleOptions {
  queries?: string;
  upTo: Stage;
  json?: boolean;
}

async function evaluateSite(folder: string, options: EvalOptions): Promise<void> {
  const evaluation = options.queries
    ? await evaluateBundle(folder, readJudgedQueries(options.queries), options.upTo)
    : await evaluateBeir(folder, options);
  console.log(options.json ? JSON.stringify(evaluation, null, 2) : printable(describe(evaluation)));
}

async function evaluateBundle(folder: string, queries: JudgedQuery[], upTo: Stage): Promise<Evaluation> {
  const site = await openSiteFolder(folder);
  return evaluate(site, queries, upTo, terminal).finally(() => site.close());
}

async function evaluateBeir(folder: string, options: EvalOptions): Promise<Evaluation> {
  if (!existsSync(join(folder, "corpus.jsonl"))) {
    throw new InklingError(
      "bad-input",
      `${folder} has no corpus.jsonl, as a BEIR folder would. For a site, give --queries.`,
    );
  }
  const { documents, queries } = readBeir(folder);
  const output = await mkdtemp(join(tmpdir(), "inkling-"));
  try {
    await writeBundle(documents, { output, root: "./" }, options, terminal);
    return await evaluateBundle(output, queries, options.upTo);
  } finally {
    await rm(output, { recursive: true });
  }
}

function describe({ queries, stages, kinds }: Evaluation): string {
  const columns = Object.keys(stages) as Stage[];
  const rows = [
    ...Object.keys(stages.keyword!).map((name) => [name, stages, name] as const),
    ...Object.entries(kinds).map(([kind, metrics]) => [`ndcg@10, ${kind}`, metrics, "ndcg@10"] as const),
  ].map(([label, metrics, name]) => [
    label,
    ...columns.map((stage) => metrics[stage]![name as "ndcg@10"].toFixed(3)),
  ]);
  const table = [[plural(queries, "query").replace(/ys$/, "ies"), ...columns], ...rows];
  const width = Math.max(...table.map(([label]) => label!.length));
  return table
    .map(([label, ...cells]) => label!.padEnd(width) + cells.map((cell) => cell.padStart(9)).join(""))
    .join("\n");
}
