import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { build } from "vite";
import type { Document } from "../../src/core/documents/document.ts";
import type { Stage } from "../../src/core/engine/results.ts";
import { LOAD_PIPELINE } from "../pipeline.ts";
import { PEERS } from "./whole-indexes.ts";

/** A contender is the body of a function of `query` that returns how many hits it has ready to show. */
export const PAGEFIND = `
  const { results } = await (await import("/pagefind/pagefind.js")).search(query);
  return (await Promise.all(results.slice(0, 10).map((result) => result.data()))).length;`;

export const PIPELINE = `${LOAD_PIPELINE}
  await embed(query, { pooling: "mean", normalize: true });
  return 0;`;

/** No export of the cross-encoder is to be had, so the embedder's stands in: its layers are the same size. */
export function pipelineOver(passages: readonly string[]): string {
  return `${LOAD_PIPELINE}
    const passages = ${JSON.stringify(passages)};
    await embed.model(embed.tokenizer(passages.map(() => query), { text_pair: passages, padding: true, truncation: true }));
    return 0;`;
}

/** `typed` is an expression of `query`. */
export function inklingUpTo(stage: Stage, typed = "query", options = {}): string {
  return `
    window.site ??= await (await import("/inkling/inkling.js")).openSite();
    const { hits, shortfall } = await site.search(${typed}, ${JSON.stringify({ upTo: stage, ...options })});
    if (shortfall) throw new Error(shortfall.message);
    return hits.length;`;
}

/** These make no excerpts. */
export const WHOLE_INDEXES = Object.fromEntries(
  Object.keys(PEERS).map((name) => [
    name,
    `window.peer${name} ??= await Promise.all([import("/peers/peers.js"), fetch("/peers/${name}.json").then((answer) => answer.text())])
      .then(([{ PEERS }, json]) => PEERS.${name}.open(json));
    return peer${name}(query).length;`,
  ]),
);

/** Searches at every letter, and shows the hits each time. */
export function typing(contender: string): string {
  return `for (let end = 1; end < query.length; end++) await (async (query) => {${contender}})(query.slice(0, end));
    ${contender}`;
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

export const PAGEFIND_COMMAND = ["node_modules/.bin/pagefind", "--silent", "--site"] as const;

export function addPagefind(site: string): void {
  if (!existsSync(`${site}/pagefind`))
    execFileSync(PAGEFIND_COMMAND[0], [...PAGEFIND_COMMAND.slice(1), site]);
}

export async function addWholeIndexes(site: string, documents: readonly Document[]): Promise<void> {
  if (existsSync(`${site}/peers`)) return;
  const lib = { entry: "bench/speed/whole-indexes.ts", formats: ["es" as const], fileName: "peers" };
  await build({
    configFile: false,
    logLevel: "warn",
    publicDir: false,
    build: { outDir: `${site}/peers`, lib },
  });
  const pages = documents.map(({ id, title, sections }) => ({
    id,
    title,
    text: sections.map(({ headings, text }) => `${headings.at(-1) ?? ""}\n${text}`).join("\n"),
  }));
  for (const [name, peer] of Object.entries(PEERS))
    writeFileSync(`${site}/peers/${name}.json`, JSON.stringify(peer.build(pages)));
}
