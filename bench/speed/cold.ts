/** First visits, from importing the script to ten results with excerpts. */
import type { Browser } from "playwright-core";
import { median, show, type Table } from "../figures.ts";
import { inklingUpTo, PAGEFIND, PIPELINE, timedSearch, typing, WHOLE_INDEXES } from "./contenders.ts";
import { type Host, hostOf, PROTOCOLS } from "./host.ts";
import { slowLine } from "./slow-line.ts";

const LINE = { bitsPerSecond: 9_000_000, roundTripMs: 60 };
/** For bytes alone. */
const FAST_LINE = { bitsPerSecond: Infinity, roundTripMs: 0 };

export const LIGHT = { Pagefind: PAGEFIND, keyword: inklingUpTo("keyword"), instant: inklingUpTo("instant") };

async function visit(browser: Browser, host: Host, contender: string, query: string, speed = LINE) {
  const line = await slowLine(host.port, speed.bitsPerSecond, speed.roundTripMs);
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(host.blankAt(line.port));
  // Starting a tab keeps both cores busy for a moment.
  await page.waitForTimeout(300);
  line.bytes = host.requests.length = 0;
  const { ms } = await timedSearch(page, contender, query);
  const figures = { kB: line.bytes / 1000, ms, requests: host.requests.length };
  await page.waitForTimeout(100);
  await page.reload();
  host.requests.length = 0;
  const again = speed === LINE ? await timedSearch(page, contender, query) : undefined;
  await context.close();
  line.close();
  return {
    ...figures,
    ...(again && { "ms on return": again.ms, "requests on return": host.requests.length }),
  };
}

/** Medians. The contenders take turns, so that a busy moment hurts them alike. */
export async function visits(
  browser: Browser,
  host: Host,
  contenders: Record<string, string>,
  queries: readonly string[],
  speed = LINE,
): Promise<Table> {
  const all: Record<string, Record<string, number>[]> = {};
  for (const query of queries) {
    for (const [name, contender] of Object.entries(contenders))
      all[name] = [...(all[name] ?? []), await visit(browser, host, contender, query, speed)];
  }
  const medians = (rows: Record<string, number>[]) =>
    Object.fromEntries(Object.keys(rows[0]!).map((key) => [key, median(rows.map((row) => row[key]!))]));
  return Object.fromEntries(Object.entries(all).map(([name, rows]) => [name, medians(rows)]));
}

export async function cold(
  browser: Browser,
  site: string,
  queries: readonly string[],
): Promise<Record<string, Table>> {
  const tables: Record<string, Table> = {};
  for (const protocol of PROTOCOLS) {
    const host = await hostOf(site, protocol);
    // Fills the host's memory with the scripts.
    await visits(browser, host, LIGHT, queries.slice(0, 1), FAST_LINE);
    tables[protocol] = show(
      `${site}: a first query over ${protocol}`,
      await visits(browser, host, LIGHT, queries),
    );
    host.close();
  }
  return tables;
}

/** These download the same whatever the query, and take seconds, so one query is enough. */
export async function coldHeavy(browser: Browser, site: string, [query]: readonly string[]): Promise<Table> {
  const host = await hostOf(site, "HTTP/2");
  const contenders = {
    ...WHOLE_INDEXES,
    "pipeline's embedder": PIPELINE,
    model: inklingUpTo("model"),
    rerank: inklingUpTo("rerank"),
  };
  await visits(browser, host, contenders, [query!], FAST_LINE);
  const table = await visits(browser, host, contenders, [query!]);
  host.close();
  return show(`${site}: a first query over HTTP/2, with whole indexes and models`, table);
}

export async function coldTyping(browser: Browser, site: string, queries: readonly string[]): Promise<Table> {
  const host = await hostOf(site, "HTTP/2");
  const contenders = Object.fromEntries(Object.entries(LIGHT).map(([name, body]) => [name, typing(body)]));
  const table = await visits(browser, host, contenders, queries, FAST_LINE);
  host.close();
  return show(`${site}: a first query, typed letter by letter on a fast line`, table);
}
