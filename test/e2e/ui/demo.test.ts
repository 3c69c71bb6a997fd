import { cpSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { listen, staticHost } from "../../../src/node/io/static-host.ts";
import { EXAMPLES } from "../../../src/ui/demo/examples.ts";
import { NO_OTHER_HOSTS, openSiteIn, searchIn } from "../../support/browser.ts";
import { launchChromium } from "../../support/chromium.ts";
import { folderOf, idsOf } from "../../support/cli.ts";
import { NPM_SITE } from "../../support/sites.ts";
import { accessibilityFaults, drop, pdfOf } from "../../support/viewer.ts";

const site = folderOf();
for (const [from, to] of [
  [NPM_SITE, "demo"],
  ["dist/demo", "demo"],
  ["dist/files", "demo/files"],
])
  cpSync(from, join(site, to), {
    recursive: true,
    filter: (path) => !/^dist.demo.(inkling|viewer)/.test(path),
  });

// The tests share one tab, and so one load of the models.
const { server, url } = await listen(staticHost(site), 0);
const browser = await launchChromium(NO_OTHER_HOSTS);
const tab = await browser.newPage({ viewport: { width: 1360, height: 900 } });
const errors = [];
tab.on("pageerror", (error) => errors.push(error.message));
tab.setDefaultTimeout(60_000);

beforeAll(async () => {
  await tab.goto(`${url}demo/`);
  await settled("rerank");
  await openSiteIn(tab, "", "/demo/inkling/inkling.js");
});
afterAll(async () => {
  await browser.close();
  server.close();
  expect(errors).toEqual([]);
});

const reached = (stage) => tab.locator(`.lists[data-stage=${stage}]`).waitFor();
const settled = (stage) => tab.locator(`.lists[data-stage=${stage}][aria-busy=false]`).waitFor();
const list = (name) => tab.getByRole("list", { name, exact: true });
const idsIn = (name) =>
  list(name)
    .getByRole("listitem")
    .evaluateAll((items) => items.map((item) => item.dataset.id));
const query = tab.getByRole("searchbox", { name: "Query" });
const library = async (options) =>
  idsOf(await searchIn(tab, await query.inputValue(), { limit: 7, upTo: "instant", ...options }));
const shows = (name) => expect.poll(() => idsIn(name), { timeout: 60_000 });
const UNINSTALL = "commands/npm-uninstall.html";

test("it opens on a paraphrase that keywords miss, and each list is the library's own", async () => {
  expect(await idsIn("Keyword")).toHaveLength(7);
  expect(await idsIn("Keyword")).not.toContain(UNINSTALL);
  expect((await idsIn("Reranked"))[0]).toBe(UNINSTALL);
  expect(await idsIn("Keyword")).toEqual(await library({ retrievers: ["keyword"] }));
  expect(await idsIn("Meaning")).toEqual(await library({ retrievers: ["meaning"], upTo: "model" }));
  expect(await idsIn("Fused")).toEqual(await library({ upTo: "model" }));
});

test("a line joins a page's rows, and pointing at one picks out the others", async () => {
  const row = (name) => list(name).locator(`[data-id="${UNINSTALL}"]`);
  await row("Reranked").hover();
  await row("Meaning").and(tab.locator(".followed")).waitFor();
  const ends = await tab
    .locator("path.followed")
    .last()
    .evaluate((path) =>
      [0, path.getTotalLength()].map(
        (at) => path.getPointAtLength(at).matrixTransform(path.getScreenCTM()).y,
      ),
    );
  for (const [at, name] of ["Fused", "Reranked"].entries()) {
    const { y, height } = await row(name).boundingBox();
    expect(ends[at]).toBeCloseTo(y + height / 2, 0);
  }
});

test("each stage shows its time, bytes and device", async () => {
  const facts = await list("Stages").getByRole("listitem").allTextContents();
  const [fetched, model] = [/\d m?s[\d.]+ kB fetched · JavaScript$/, /\d m?s[\d.]+ MB once · WASM$/];
  expect(facts).toEqual([fetched, fetched, model, model].map((pattern) => expect.stringMatching(pattern)));
});

test("the classic preset's answer stands next to ours, and the context is shown with its sources", async () => {
  expect(await idsIn("Inkling")).toEqual(await idsIn("Reranked"));
  expect(await idsIn("Classic")).toHaveLength(7);
  expect(await idsIn("Classic")).not.toEqual(await idsIn("Inkling"));
  expect(await tab.locator(".prompt").textContent()).toMatch(/^\[1\] npm-uninstall.*npm-uninstall\.html/);
});

test("it has no fault that axe finds, and on a phone all four lists fit the screen", async () => {
  expect(await accessibilityFaults(tab)).toEqual([]);
  await tab.emulateMedia({ colorScheme: "dark" });
  await tab.setViewportSize({ width: 360, height: 740 });
  expect(await accessibilityFaults(tab)).toEqual([]);
  expect(await tab.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const { x, width } = await list("Reranked").boundingBox();
  expect(x + width).toBeLessThan(360);
  await tab.setViewportSize({ width: 1360, height: 900 });
});

test("the rerank depth limits what the reranker reads", async () => {
  const judged = () =>
    list("Reranked")
      .getByTitle(/in the rerank list/)
      .count();
  expect(await judged()).toBeGreaterThan(2);
  await tab.getByLabel("Rerank depth").fill("1");
  await expect.poll(judged, { timeout: 60_000 }).toBe(1);
});

test("with the models off it stops at instant, and fusion, k and alpha change the fused list", async () => {
  await tab.getByLabel("Use the models").uncheck();
  await reached("instant");
  await tab.getByText("Needs the models").waitFor();
  const usual = await library();
  for (const [change, options] of [
    [() => tab.getByLabel("Fusion").selectOption("relative"), { fusion: "relative" }],
    [() => tab.getByLabel("k", { exact: true }).fill("100"), { k: 100 }],
    [() => tab.getByLabel("alpha").fill("0"), { alpha: 0 }],
    [() => tab.getByLabel("alpha").fill("1"), { alpha: 1 }],
  ]) {
    await change();
    const changed = await library(options);
    expect(changed).not.toEqual(usual);
    await shows("Fused").toEqual(changed);
    await tab.getByRole("button", { name: "Reset" }).click();
    await shows("Fused").toEqual(usual);
  }
});

test.each([
  ["Error code", "Keyword", "EGLOBAL"],
  ["Mix", "Fused", "npm-version"],
  ["Typo", "Keyword", "npm-publish"],
])("the example of kind %s does what its lesson says", async (kind, name, word) => {
  const example = EXAMPLES.find((each) => each.kind === kind);
  await tab.getByRole("button", { name: kind }).click();
  expect(await query.inputValue()).toBe(example.query);
  await tab.getByText(example.lesson).waitFor();
  await list(name).getByText(word, { exact: true }).first().waitFor();
  await shows("Fused").toEqual(await library());
  const exact = await idsIn("Keyword");
  if (kind === "Error code")
    expect((await idsIn("Fused")).slice(0, exact.length).sort()).toEqual(exact.sort());
  if (kind === "Typo") await tab.getByText("Searched for “publish scoped package”").waitFor();
});

test("the widget searches the same manual", async () => {
  await tab.locator("inkling-search").getByRole("combobox").fill("uninstall");
  await tab
    .getByRole("option", { name: /npm-uninstall/ })
    .first()
    .waitFor();
  await tab.locator("inkling-search").getByRole("combobox").fill("");
  await tab.keyboard.press("Escape");
});

test("dropped files are searched by words and by meaning, and stay until they are removed", async () => {
  const folder = folderOf({
    "hang.md":
      "# Application not responding\n\nWhen a program hangs, force it to quit. <img src=x onerror=alert(1)>",
    "bread.pdf": await pdfOf(browser, "Bread", "Knead the dough and let it rise."),
    "empty.txt": "",
  });
  await drop(tab, ...["hang.md", "bread.pdf", "empty.txt"].map((name) => join(folder, name)));
  await tab.getByText("2 files can be searched").waitFor();
  expect(await list("Files that were not added").textContent()).toBe("empty.txt: It is empty.");
  await query.fill("dough");
  await shows("Keyword").toEqual(["bread.pdf"]);

  await query.fill("frozen screen");
  await tab.getByLabel("Use the models").check();
  await shows("Meaning").toEqual(expect.objectContaining({ 0: "hang.md" }));
  expect(await idsIn("Keyword")).toEqual([]);

  await tab.reload();
  await tab.getByRole("button", { name: "Remove them" }).click();
  await tab.getByLabel("Where to search").waitFor({ state: "detached" });
});
