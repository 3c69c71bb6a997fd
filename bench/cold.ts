/**
 * A first visit to the PostgreSQL manual, from importing the script to ten results with excerpts, beside
 * Pagefind. Fails unless `keyword` beats Pagefind in bytes and in time, and `instant` stays under its budget.
 */
import { parseArgs } from "node:util";
import { listen, staticHost } from "../src/cli/serve.ts";
import { readJudgedQueries } from "../src/evaluation/judgements.ts";
import { launchChromium } from "../test/support/chromium.ts";
import { addPagefind, inklingUpTo, PAGEFIND, quantile, timedSearch } from "./contenders.ts";
import { indexedManual, queriesFile } from "./sites.ts";
import { slowLine } from "./slow-line.ts";

const LINE = { bitsPerSecond: 9_000_000, roundTripMs: 60 };
const INSTANT_BUDGET_BYTES = 400_000;

const CONTENDERS = { pagefind: PAGEFIND, keyword: inklingUpTo("keyword"), instant: inklingUpTo("instant") };
type Contender = keyof typeof CONTENDERS;
type Visit = { bytes: number; ms: number; hits: number };

const { values } = parseArgs({
  options: { queries: { type: "string" }, every: { type: "string", default: "1" } },
});
const queries = readJudgedQueries(queriesFile(values.queries, "postgres")).filter(
  (_, at) => at % Number(values.every) === 0,
);
const site = indexedManual("postgres");
addPagefind(site);

const { server, url } = await listen(staticHost(site), 0);
const browser = await launchChromium();

async function visit(contender: Contender, query: string): Promise<Visit> {
  const line = await slowLine(Number(new URL(url).port), LINE.bitsPerSecond, LINE.roundTripMs);
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(`${line.url}blank.html`);
  // Starting a tab keeps both cores busy for a moment.
  await page.waitForTimeout(200);
  line.bytes = 0;
  const { ms, hits } = await timedSearch(page, CONTENDERS[contender], query);
  const { bytes } = line;
  await context.close();
  line.close();
  return { bytes, ms, hits };
}

const visits: Record<Contender, Visit[]> = { pagefind: [], keyword: [], instant: [] };
for (const { query } of queries) {
  for (const [contender, all] of Object.entries(visits)) all.push(await visit(contender as Contender, query));
}
await browser.close();
server.close();

function summarise(all: Visit[]) {
  const [bytes, times] = [all.map(({ bytes }) => bytes), all.map(({ ms }) => ms)];
  return {
    "median kB": Math.round(quantile(bytes, 0.5) / 1000),
    "most kB": Math.round(quantile(bytes, 1) / 1000),
    "median ms": Math.round(quantile(times, 0.5)),
    "p95 ms": Math.round(quantile(times, 0.95)),
    "with ten hits": all.filter(({ hits }) => hits === 10).length,
  };
}

const [peer, keyword, instant] = [
  summarise(visits.pagefind),
  summarise(visits.keyword),
  summarise(visits.instant),
];
console.log(`${queries.length} queries, Chromium ${browser.version()}, HTTP/1.1`);
console.table({ pagefind: peer, keyword, instant });
const beatsPeer = keyword["median kB"] < peer["median kB"] && keyword["median ms"] < peer["median ms"];
if (!beatsPeer || instant["most kB"] * 1000 >= INSTANT_BUDGET_BYTES) process.exitCode = 1;
