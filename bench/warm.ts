/** Times the commands, and queries in a browser that already has what they need, beside Pagefind. */
import { rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { listen, staticHost } from "../src/cli/serve.ts";
import { readJudgedQueries } from "../src/evaluation/judgements.ts";
import { STAGES } from "../src/search/results.ts";
import { launchChromium } from "../test/support/chromium.ts";
import { addPagefind, inklingUpTo, PAGEFIND, quantile, timedSearch } from "./contenders.ts";
import { indexedManual, inkling, MANUALS, queriesFile } from "./sites.ts";

const { values } = parseArgs({ options: { queries: { type: "string" } } });
const contenders = {
  pagefind: PAGEFIND,
  ...Object.fromEntries(STAGES.map((stage) => [stage, inklingUpTo(stage)])),
};

/** The median of three runs, each into an empty `output`. */
function seconds(run: () => unknown, output?: string): number {
  const times = [1, 2, 3].map(() => {
    if (output) rmSync(output, { recursive: true, force: true });
    const start = performance.now();
    run();
    return performance.now() - start;
  });
  return Number((quantile(times, 0.5) / 1000).toFixed(2));
}

for (const manual of MANUALS) {
  const queries = readJudgedQueries(queriesFile(values.queries, manual));
  const site = indexedManual(manual);
  console.log(`\n${manual}, seconds`);
  console.table({
    pagefind: seconds(() => addPagefind(site), `${site}/pagefind`),
    "index --keyword-only": seconds(() => inkling("index", site, "--keyword-only"), `${site}/inkling`),
    "index, vectors cached": seconds(() => inkling("index", site), `${site}/inkling`),
    search: seconds(() => inkling("search", site, "--", queries[0]!.query)),
    "search --up-to rerank": seconds(() =>
      inkling("search", site, "--up-to", "rerank", "--", queries[0]!.query),
    ),
  });

  const { server, url } = await listen(staticHost(site), 0);
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(`${url}blank.html`);
  const rows: Record<string, { p50: number; p95: number }> = {};
  for (const [name, contender] of Object.entries(contenders)) {
    const times: number[] = [];
    for (const { query } of queries) {
      await timedSearch(page, contender, query);
      times.push(Number((await timedSearch(page, contender, query)).ms.toFixed(1)));
    }
    rows[name] = { p50: quantile(times, 0.5), p95: quantile(times, 0.95) };
  }
  console.log(`${manual}, milliseconds a query`);
  console.table(rows);
  await browser.close();
  server.close();
}
