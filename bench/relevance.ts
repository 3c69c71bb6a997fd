/** nDCG@10 of each stage on judged sites and collections. Fails if the sites' mean is under its floor. */
import { parseArgs } from "node:util";
import { STAGES, type Stage } from "../src/core/engine/results.ts";
import { readBeirQueries } from "../src/node/eval/beir.ts";
import type { Evaluation } from "../src/node/eval/evaluate.ts";
import { readJudgedQueries } from "../src/node/eval/judgements.ts";
import { openSiteFolder } from "../src/node/open-site.ts";
import { show, type Table } from "./figures.ts";
import { DATA_OPTION, indexedManual, inkling, MANUALS, queriesFile } from "./sites.ts";

const FLOORS: Record<Stage, number> = { keyword: 0.74, instant: 0.77, model: 0.78, rerank: 0.79 };
const COLLECTIONS = ["scifact", "aws-docs", ...["en", "de", "ru", "zh", "ar"].map((tag) => `xquad-${tag}`)];

const { values } = parseArgs({
  options: { ...DATA_OPTION, only: { type: "string", default: "sites,classic,distant,collections" } },
});
const wants = (part: string) => values.only.split(",").includes(part);
const beir = (name: string) => `${values.data}/beir/${name}`;
const evaluate = (...args: string[]): Evaluation => JSON.parse(inkling("eval", ...args, "--json"));

function meanOf(...all: Evaluation["stages"][]): Table[string] {
  const mean = (stage: Stage) => all.reduce((sum, stages) => sum + stages[stage]!["ndcg@10"], 0) / all.length;
  return Object.fromEntries(STAGES.filter((stage) => all[0]![stage]).map((stage) => [stage, mean(stage)]));
}

const sites = MANUALS.map((manual) => ({
  manual,
  site: indexedManual(manual),
  queries: queriesFile(values.data, manual),
}));

for (const preset of ["default", "classic"].filter((preset) =>
  wants(preset === "default" ? "sites" : preset),
)) {
  const all = sites.map(({ site, queries }) => evaluate(site, "--queries", queries, "--pipeline", preset));
  const mean = meanOf(...all.map(({ stages }) => stages));
  show(`The ${preset} pipeline`, {
    ...Object.fromEntries(MANUALS.map((manual, at) => [manual, meanOf(all[at]!.stages)])),
    mean,
    ...Object.fromEntries(
      Object.keys(all[0]!.kinds).map((kind) => [kind, meanOf(...all.map(({ kinds }) => kinds[kind]!))]),
    ),
  });
  if (preset === "default" && STAGES.some((stage) => mean[stage]! < FLOORS[stage])) process.exitCode = 1;
}

if (wants("distant")) {
  const elsewhere = readBeirQueries(beir("xquad-en")).filter((_, at) => at % 12 === 0);
  const table: Table = {};
  for (const { manual, site: folder, queries } of sites) {
    const site = await openSiteFolder(folder);
    for (const [name, asked] of Object.entries({
      "its own": readJudgedQueries(queries),
      "XQuAD's": elsewhere,
    })) {
      const row: Table[string] = {};
      for (const upTo of STAGES.slice(0, 3)) {
        const results = await Promise.all(asked.map(({ query }) => site.search(query, { upTo })));
        row[upTo] = results.filter(({ distant }) => distant).length / asked.length;
      }
      table[`${manual}, ${name} queries`] = row;
    }
    await site.close();
  }
  show("The share of queries whose results are called distant", table);
}

if (wants("collections")) {
  const runs = [
    ...COLLECTIONS.map((name) => [name, beir(name)]),
    ...["de", "zh"].map((tag) => [
      `English on xquad-${tag}`,
      beir(`xquad-${tag}`),
      "--queries-from",
      beir("xquad-en"),
    ]),
  ];
  for (const [name, ...args] of runs) show(name!, { "nDCG@10": meanOf(evaluate(...args).stages) });
}
