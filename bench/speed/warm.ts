/** Queries in a browser that already has what they need. */
import type { Browser } from "playwright-core";
import { STAGES } from "../../src/search/results.ts";
import { quantile, show, type Table } from "../figures.ts";
import { rendererMegabytes } from "../memory.ts";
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
): Promise<Table> {
  const host = await hostOf(site, "HTTP/1.1");
  const table: Table = {};
  for (const [name, contender] of Object.entries(contenders)) {
    const page = await browser.newPage();
    await page.goto(host.blankAt(host.port));
    await page.waitForTimeout(500);
    const before = rendererMegabytes();
    const times: number[] = [];
    for (const query of queries) await timedSearch(page, contender, query);
    for (const query of queries) times.push((await timedSearch(page, contender, query)).ms);
    table[name] = {
      "p50 ms": quantile(times, 0.5),
      "p95 ms": quantile(times, 0.95),
      "MB more": rendererMegabytes() - before,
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
  const stages = Object.fromEntries(STAGES.map((stage) => [stage, inklingUpTo(stage)]));
  const quick = {
    Pagefind: PAGEFIND,
    ...WHOLE_INDEXES,
    "pipeline's embedder": PIPELINE,
    ...stages,
    ...VARIANTS,
  };
  return show(`${site}: warm queries`, {
    ...(await timeWarm(browser, site, quick, queries)),
    ...(await timeWarm(
      browser,
      site,
      { "pipeline over 50 chunks": pipelineOver(passages) },
      queries.slice(0, 1),
    )),
  });
}
