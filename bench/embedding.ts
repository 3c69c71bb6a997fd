/** A collection's background embedding in Chromium, beside the Transformers.js pipeline in batches of 32. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { listen, staticHost } from "../src/node/io/static-host.ts";
import { launchChromium } from "../test/support/chromium.ts";
import { linuxNotes } from "./linux-notes.ts";
import { addPipeline, LOAD_PIPELINE } from "./pipeline.ts";
import { inkling } from "./sites.ts";

const APP = ".cache/bench/embedding";
const notes = linuxNotes(320);

inkling("models", join(APP, "inkling"));
await addPipeline(APP);
writeFileSync(join(APP, "index.html"), "<!doctype html>");

/** Each loads its model, and gives the function that embeds the notes. Inkling's time includes storing them. */
const CONTENDERS = {
  pipeline: `${LOAD_PIPELINE}
    return async (notes) => {
      const texts = notes.map(({ title, text }) => title + ": " + text);
      for (let first = 0; first < texts.length; first += 32) await window.embed(texts.slice(first, first + 32), { pooling: "mean", normalize: true });
    };`,
  inkling: `
    const collection = await (await import("/inkling/inkling.js")).openCollection("bench");
    await collection.load("model");
    return (notes) => collection.put(notes).then(() => collection.embedded());`,
};

const { server, url } = await listen(staticHost(APP), 0);
const browser = await launchChromium();
const table: Record<string, object> = {};
for (const [name, setUp] of Object.entries(CONTENDERS)) {
  const page = await browser.newPage();
  await page.goto(url);
  const ms = await page.evaluate<number>(`(async () => {
    const embed = await (async () => {${setUp}})();
    const start = performance.now();
    await embed(${JSON.stringify(notes)});
    return performance.now() - start;
  })()`);
  table[name] = { "ms a chunk": Number((ms / notes.length).toFixed(1)) };
  await page.close();
}
console.table(table);
await browser.close();
server.close();
