/** Inkling beside its peers. docs/benchmarks.md has the method and the options. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chunksOf, passageOf } from "../../src/core/documents/chunks.ts";
import type { Document } from "../../src/core/documents/document.ts";
import { readJudgedQueries } from "../../src/node/eval/judgements.ts";
import { readPages } from "../../src/node/indexer/pages/pages.ts";
import { launchChromium } from "../../test/support/chromium.ts";
import { show, type Table } from "../figures.ts";
import { EXPOSE_GC } from "../memory.ts";
import { addPipeline } from "../pipeline.ts";
import { copyOf, DATA_OPTION, inkling, type Manual, queriesFile } from "../sites.ts";
import { writeChart } from "./chart.ts";
import { cold, coldHeavy, coldTyping, LIGHT, visits } from "./cold.ts";
import { addPagefind, addWholeIndexes } from "./contenders.ts";
import { hostOf, TRUST_THE_HOST } from "./host.ts";
import { fullIndexing, INKLING, keywordIndexing, timed } from "./indexing.ts";
import { madeUpCache, multiplied } from "./large-sites.ts";
import { timeWarm, warm } from "./warm.ts";

const { values } = parseArgs({
  options: {
    manuals: { type: "string", default: "git,postgres,linux" },
    only: { type: "string", default: "cold,typing,heavy,warm,commands,embedding,growth" },
    every: { type: "string", default: "5" },
    ...DATA_OPTION,
    chart: { type: "string" },
  },
});
const wants = (part: string) => values.only.split(",").includes(part);
const some = <Item>(items: readonly Item[], every = Number(values.every)) =>
  items.filter((_, at) => at % every === 0);
const spread = <Item>(items: readonly Item[], count: number) =>
  some(items, Math.floor(items.length / count)).slice(0, count);

/** For a manual without judged queries: its own headings. */
function headingsOf(documents: readonly Document[]): string[] {
  const headings = documents.flatMap(({ sections }) =>
    sections.flatMap(({ headings }) => headings.at(-1) ?? []),
  );
  return spread(
    headings.filter((heading) => /^[a-z]\w*( \w+){1,4}$/i.test(heading)),
    100,
  );
}

const browser = await launchChromium(TRUST_THE_HOST, EXPOSE_GC);
console.log(`Chromium ${browser.version()}, Node ${process.version}`);
const charted: Record<string, Table> = {};

for (const manual of values.manuals.split(",") as Manual[]) {
  const site = copyOf(manual);
  const { documents } = readPages(site, {});
  const passages = documents.flatMap(chunksOf).map(passageOf);
  const isLarge = manual === "linux";
  const queries =
    isLarge || !existsSync(values.data)
      ? headingsOf(documents)
      : readJudgedQueries(queriesFile(values.data, manual)).map(({ query }) => query);
  inkling("index", site, ...(isLarge ? ["--cache", await madeUpCache(site, documents)] : []));
  addPagefind(site);
  await addPipeline(site);
  if (wants("heavy") || wants("warm")) await addWholeIndexes(site, documents);

  if (wants("cold")) charted[manual] = (await cold(browser, site, some(queries)))["HTTP/2"]!;
  if (wants("typing")) await coldTyping(browser, site, some(some(queries), 2));
  if (wants("heavy")) await coldHeavy(browser, site, queries);
  if (wants("warm")) await warm(browser, site, queries, spread(passages, 50));
  if (wants("commands")) keywordIndexing(site, queries[0]!);
  if (wants("embedding") && !isLarge)
    await fullIndexing(site, documents[documents.length >> 1]!.id, passages);
  if (wants("growth") && isLarge) await growth(documents, queries);
}
if (values.chart) writeChart(values.chart, charted);
await browser.close();

async function growth(documents: readonly Document[], queries: readonly string[]): Promise<void> {
  for (const pageCount of [documents.length, 30_000]) {
    const site = multiplied(documents, pageCount);
    const cache = await madeUpCache(site, readPages(site, {}).documents);
    const index = timed(...INKLING, "index", site, "--cache", cache);
    const sizes = readdirSync(join(site, "inkling"), { recursive: true, encoding: "utf8" })
      .map((path) => statSync(join(site, "inkling", path)))
      .flatMap((file) => (file.isFile() ? file.size / 1e6 : []));
    show(`${site}: indexing with its vectors cached`, {
      index: { ...index, files: sizes.length, "largest MB": Math.max(...sizes) },
    });
    const host = await hostOf(site, "HTTP/2");
    const { keyword, instant } = LIGHT;
    show(
      `${site}: a first query over HTTP/2`,
      await visits(browser, host, { keyword, instant }, some(some(queries), 2)),
    );
    host.close();
    show(`${site}: warm queries`, await timeWarm(browser, site, { keyword, instant }, queries));
  }
}
