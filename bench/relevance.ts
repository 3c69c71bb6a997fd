/** nDCG@10 of each stage on the PostgreSQL and Git manuals. Fails if a mean is under its floor. */
import { parseArgs } from "node:util";
import type { Evaluation } from "../src/evaluation/evaluate.ts";
import { STAGES, type Stage } from "../src/search/results.ts";
import { indexedManual, inkling, MANUALS, queriesFile } from "./sites.ts";

const FLOORS: Record<Stage, number> = { keyword: 0.7, instant: 0.74, model: 0.76, rerank: 0.78 };

const { values } = parseArgs({ options: { queries: { type: "string" } } });
const evaluations = MANUALS.map((manual): Evaluation => {
  const queries = queriesFile(values.queries, manual);
  return JSON.parse(inkling("eval", indexedManual(manual), "--queries", queries, "--json"));
});

function meanOf(all: Evaluation["stages"][]): Record<Stage, number> {
  const mean = (stage: Stage) => all.reduce((sum, stages) => sum + stages[stage]!["ndcg@10"], 0) / all.length;
  return Object.fromEntries(STAGES.map((stage) => [stage, Number(mean(stage).toFixed(3))])) as Record<
    Stage,
    number
  >;
}

const mean = meanOf(evaluations.map(({ stages }) => stages));
const byManual = MANUALS.map((manual, at) => [manual, meanOf([evaluations[at]!.stages])]);
const byKind = Object.keys(evaluations[0]!.kinds).map((kind) => [
  kind,
  meanOf(evaluations.map(({ kinds }) => kinds[kind]!)),
]);
console.table({ ...Object.fromEntries(byManual), mean, floor: FLOORS, ...Object.fromEntries(byKind) });
if (STAGES.some((stage) => mean[stage] < FLOORS[stage])) process.exitCode = 1;
