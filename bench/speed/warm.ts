/** Queries in a browser that already has what they need. */
import type { Browser, Page } from "playwright-core";
import { STAGES } from "../../src/core/engine/results.ts";
import { quantile, show, type Table } from "../figures.ts";
import { COLLECT_GARBAGE, rendererMegabytes } from "../memory.ts";
import { inklingUpTo, PAGEFIND, PIPELINE, pipelineOver, timedSearch, WHOLE_INDEXES } from "./contenders.ts";
import { hostOf } from "./host.ts";

const FIRST_TWO_QUOTED = `query.replace(/^\\S+ \\S+/, '"$&"')`;
const LAST_EXCLUDED = `query.replace(/ (\\S+)$/, " -$1")`;
const TWO_LETTERS_SWAPPED = `query.replace(/(\\w{3})(\\w)(\\w)/, "$1$3$2")`;

export const VARIANTS = {
  "instant, phrase": inklingUpTo("instant", FIRST_TWO_QUOTED),
  "instant, exclusion": inklingUpTo("instant", LAST_EXCLUDED),
  "instant, typo": inklingUpTo("instant", TWO_LETTERS_SWAPPED),
  "instant, filter and facets": inklingUpTo("instant", "query", {
    filter: { kind: { not: "none" } },
    facets: ["kind"],
  }),
};

/** Each contender has a tab of its own, and the second pass over the queries is timed. */
export async function timeWarm(
  browser: Browser,
  site: string,
  contenders: Record<string, string>,
  queries: readonly string[],
  isIsolated = false,
): Promise<Table> {
  const host = await hostOf(site, "HTTP/1.1", isIsolated);
  const table: Table = {};
  for (const [name, contender] of Object.entries(contenders)) {
    const page = await browser.newPage();
    await page.goto(host.blankAt(host.port));
    const before = await settledMegabytes(page);
    const times: number[] = [];
    for (const query of queries) await timedSearch(page, contender, query);
    for (const query of queries) times.push((await timedSearch(page, contender, query)).ms);
    table[name] = {
      "p50 ms": quantile(times, 0.5),
      "p95 ms": quantile(times, 0.95),
      "MB more": (await settledMegabytes(page)) - before,
    };
    await page.close();
  }
  host.close();
  return table;
}

export async function warm(
  browser: Browser,
  site: string,
  queries: readonly string[],
  passages: readonly string[],
): Promise<Table> {
  const stages = Object.fromEntries(STAGES.slice(0, 3).map((stage) => [stage, inklingUpTo(stage)]));
  const quick = {
    Pagefind: PAGEFIND,
    ...WHOLE_INDEXES,
    "pipeline's embedder": PIPELINE,
    ...stages,
    ...VARIANTS,
  };
  const [rerank, few] = [inklingUpTo("rerank"), queries.filter((_, at) => at % 5 === 0)];
  return show(`${site}: warm queries`, {
    ...(await timeWarm(browser, site, quick, queries)),
    ...(await timeWarm(browser, site, { rerank }, few)),
    ...(await timeWarm(browser, site, { "model, isolated": stages.model! }, queries, true)),
    ...(await timeWarm(
      browser,
      site,
      { "pipeline over 50 chunks": pipelineOver(passages) },
      queries.slice(0, 1),
    )),
  });
}

async function settledMegabytes(page: Page): Promise<number> {
  // A runtime's threads are too busy waiting to answer.
  const collecting = Promise.all(
    [page, ...page.workers()].map((scope) => (scope as Page).evaluate(COLLECT_GARBAGE)),
  );
  collecting.catch(() => {});
  await page.waitForTimeout(1500);
  return rendererMegabytes();
}
