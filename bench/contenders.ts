import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import type { Page } from "playwright-core";
import type { Stage } from "../src/search/results.ts";

/** A contender is the body of a function of `query` that returns how many hits it has ready to show. */
export const PAGEFIND = `
  const { results } = await (await import("/pagefind/pagefind.js")).search(query);
  return (await Promise.all(results.slice(0, 10).map((result) => result.data()))).length;`;

export function inklingUpTo(stage: Stage): string {
  return `
    window.site ??= await (await import("/inkling/inkling.js")).openSite();
    const { hits, shortfall } = await site.search(query, { upTo: "${stage}" });
    if (shortfall) throw new Error(shortfall.message);
    return hits.length;`;
}

export function timedSearch(
  page: Page,
  contender: string,
  query: string,
): Promise<{ ms: number; hits: number }> {
  return page.evaluate(`(async () => {
    const start = performance.now();
    const hits = await (async (query) => {${contender}})(${JSON.stringify(query)});
    return { hits, ms: performance.now() - start };
  })()`);
}

/** Indexes the site with Pagefind's defaults, and adds an empty page to search from. */
export function addPagefind(site: string): void {
  execFileSync("node_modules/.bin/pagefind", ["--site", site, "--silent"]);
  writeFileSync(`${site}/blank.html`, '<!doctype html><link rel="icon" href="data:,">');
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!;
}
