/** Chromium, without whatever one of the oldest supported browsers lacks, in the page and in its workers. */
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listen, staticHost } from "../../../src/node/io/static-host.ts";
import { folderOf } from "../../support/cli.ts";
import { removingScript } from "../../support/compatibility/features.ts";
import { prefixing, workerOf } from "../../support/faults.ts";
import { HELP_SITE } from "../../support/sites.ts";
import { pdfOf } from "../../support/viewer.ts";
import { openWidget, PHONE, sharedBrowser } from "../../support/widget.ts";

const browser = await sharedBrowser();
const REMOVING = removingScript();
const NEWER =
  "[AbortSignal.any, Promise.withResolvers, [].keys().map, Intl.Segmenter].filter(Boolean).length";

test("the widget reaches instant, and a collection is written and searched", async () => {
  const { tab, host, search, titles, box, problems } = await openWidget(browser, HELP_SITE);
  const { intercept } = host;
  const inWorkers = prefixing(HELP_SITE, /-worker\.js$/, REMOVING);
  host.intercept = (path, response) => inWorkers(path, response) || intercept(path, response);
  await tab.addInitScript(REMOVING);
  await tab.reload();

  await search("forgot pasword", "instant");
  expect([(await titles())[0], await box.getAttribute("aria-expanded")]).toEqual([
    "Reset your password",
    "true",
  ]);
  expect([await tab.evaluate(NEWER), await workerOf(tab, "search").evaluate(NEWER)]).toEqual([0, 0]);
  await tab.getByRole("option").first().hover();
  await tab.setViewportSize(PHONE);
  await search("yeast", "instant");
  await tab.getByRole("option", { name: /Bread/ }).hover();

  const found = await tab.evaluate(`import("/inkling/inkling.js").then(async ({ openCollection }) => {
    const [notes, copy] = await Promise.all(["notes", "copy"].map((name) => openCollection(name, { models: false })));
    await notes.put([{ id: "a", text: "+++\\ndate = 2024-01-02\\n+++\\n# Walnut", format: "markdown" }, { id: "b", text: "<p>Pecan", format: "html" }]);
    await notes.delete("a");
    await notes.compact();
    await copy.import(notes.export());
    for await (const { hits } of copy.stream("walnut pecan", { signal: new AbortController().signal }))
      return [hits.map(({ id }) => id), (await copy.status()).documents];
  })`);
  expect([found, problems]).toEqual([[["b"], 1], []]);
});

test("a PDF is read where streams cannot be iterated over, as in Safari", async () => {
  const WITHOUT =
    "delete ReadableStream.prototype[Symbol.asyncIterator]; delete ReadableStream.prototype.values;";
  const pdf = await pdfOf(browser, "Fees", '<p style="width: 0">mooring costs</p>');
  const site = folderOf({ "index.html": "", "fees.pdf": pdf });
  cpSync("dist/files", join(site, "files"), { recursive: true });
  writeFileSync(
    join(site, "files/pdf-worker.js"),
    WITHOUT + readFileSync("dist/files/pdf-worker.js", "utf8"),
  );
  const { server, url } = await listen(staticHost(site), 0);
  onTestFinished(() => void server.close());
  const tab = await browser.newPage();
  await tab.addInitScript(WITHOUT);
  await tab.goto(url);
  const read = await tab.evaluate(`import("/files/index.js").then(async ({ readFiles }) => {
    const file = { path: "fees.pdf", bytes: 1, read: async () => (await fetch("fees.pdf")).blob() };
    for await (const { cause, html } of readFiles([file])) return cause ?? html;
  })`);
  expect(read).toMatch(/mooring\scosts/);
});
