/** Collections beside MiniSearch and Orama, in Chromium, on passages of the Linux manual (Debian's linux-doc-6.1). */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium, type Page } from "playwright-core";
import { build } from "vite";
import { listen, staticHost } from "../src/node/io/static-host.ts";
import { findOrInstallChromium } from "../test/support/chromium.ts";
import { quantile } from "./figures.ts";
import { linuxNotes } from "./linux-notes.ts";
import { COLLECT_GARBAGE, EXPOSE_GC, rendererMegabytes } from "./memory.ts";
import { inkling } from "./sites.ts";

const APP = ".cache/bench/collections";
const { values } = parseArgs({
  options: {
    sizes: { type: "string", default: "10000,100000" },
    only: { type: "string", default: "inkling,miniSearch,orama" },
  },
});

await build({
  configFile: false,
  logLevel: "warn",
  publicDir: false,
  build: { outDir: APP, lib: { entry: "bench/collection-page.ts", formats: ["es"], fileName: "page" } },
});
inkling("models", join(APP, "inkling"));
writeFileSync(join(APP, "index.html"), "<!doctype html>");
const { server, url } = await listen(staticHost(APP), 0);

/** Runs in a newly started browser on a profile on disk, since a private window's IndexedDB is only memory. */
async function inBrowser<Value>(
  profile: string,
  name: string,
  work: (page: Page) => Promise<Value>,
): Promise<Value> {
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: findOrInstallChromium(),
    args: [EXPOSE_GC],
  });
  try {
    const page = context.pages()[0]!;
    await page.goto(url);
    await page.evaluate(
      `import("/page.js").then((page) => { Object.assign(window, page); window.it = page.CONTENDERS.${name}(); })`,
    );
    await page.waitForTimeout(1000);
    return await work(page);
  } finally {
    await context.close();
  }
}

async function measure(
  name: string,
  queries: string[],
  replacements: unknown[],
  row: Record<string, number | string>,
) {
  const profile = mkdtempSync(join(tmpdir(), "inkling-bench-"));
  const time = (page: Page, code: string) => page.evaluate<number>(`timed(async () => { ${code} })`);
  const round = (ms: number) => Number(ms.toFixed(ms < 100 ? 1 : 0));
  try {
    const buildAll = 'await it.build(await (await fetch("/notes.json")).json())';
    row["build, s"] = round((await inBrowser(profile, name, (page) => time(page, buildAll))) / 1000);
    const reopen = (query: string) => `await it.reopen(); return it.byKeyword(${JSON.stringify(query)})`;
    const reopenings: number[] = [];
    for (const query of queries.slice(0, 2))
      reopenings.push(await inBrowser(profile, name, (page) => time(page, reopen(query))));

    await inBrowser(profile, name, async (page) => {
      const empty = rendererMegabytes(profile);
      reopenings.push(await time(page, reopen(queries[2]!)));
      row["reopen, ms"] = round(quantile(reopenings, 0.5));
      if (await page.evaluate("!!it.hybrid")) {
        const times: number[] = [];
        for (const query of queries)
          times.push(await time(page, `return it.hybrid(${JSON.stringify(query)})`));
        Object.assign(row, {
          "first hybrid": round(times.shift()!),
          "hybrid p50": round(quantile(times, 0.5)),
          "hybrid p95": round(quantile(times, 0.95)),
        });
      }
      for (const thread of [page, ...page.workers()]) await (thread as Page).evaluate(COLLECT_GARBAGE);
      await page.waitForTimeout(2000);
      row["memory, MB"] = Math.round(rendererMegabytes(profile) - empty);
      const times: number[] = [];
      for (const note of replacements)
        times.push(await time(page, `await it.replace(${JSON.stringify(note)})`));
      row["replace, ms"] = round(quantile(times, 0.5));
    });
  } catch (error) {
    row.failure = String(error).split("\n")[0]!.slice(0, 70);
  }
  rmSync(profile, { recursive: true, force: true });
}

const sizes = values.sizes.split(",").map(Number);
const all = linuxNotes(Math.max(...sizes));
for (const size of sizes) {
  const notes = all.slice(0, size);
  writeFileSync(join(APP, "notes.json"), JSON.stringify(notes));
  const spread = (count: number) =>
    Array.from({ length: count }, (_, at) => notes[Math.floor(((at + 0.5) * size) / count)]!);
  // Two to five words in a row from a note, as someone might remember them.
  const queries = spread(101).map(({ title, text }, at) =>
    (`${text} ${title}`.match(/[a-z]{2,}/gi) ?? []).slice(0, 2 + (at % 4)).join(" "),
  );
  const replacements = spread(5).map((note) => ({ ...note, text: `${note.text} Edited.` }));
  const table: Record<string, Record<string, number | string>> = {};
  for (const name of values.only.split(",")) {
    table[name] = {};
    await measure(name, queries, replacements, table[name]);
  }
  console.log(`${size} chunks`);
  console.table(table);
}
server.close();
