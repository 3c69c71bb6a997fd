import { cpSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { addManual } from "../../../scripts/demo/assemble.ts";
import { listen, staticHost } from "../../../src/node/io/static-host.ts";
import { EXAMPLES } from "../../../src/ui/demo/examples.ts";
import { NO_OTHER_HOSTS, openSiteIn, searchIn } from "../../support/browser.ts";
import { launchChromium } from "../../support/chromium.ts";
import { folderOf, idsOf } from "../../support/cli.ts";
import { HELP_SITE, NPM_SITE } from "../../support/sites.ts";
import { accessibilityFaults, drop, pdfOf, zipOf } from "../../support/viewer.ts";

const site = folderOf();
for (const [from, to] of [
  [NPM_SITE, "demo"],
  ["dist/demo", "demo"],
])
  cpSync(from, join(site, to), {
    recursive: true,
    filter: (path) => !/^dist.demo.(inkling|viewer)/.test(path),
  });
addManual(join(site, "demo"));

// The tests share one tab, and so one load of the models.
const files = staticHost(site);
/** Takes the requests that a test wants to answer itself, by returning true. */
let intercept = () => false;
const { server, url } = await listen(
  (request, response) => intercept(request, response) || files(request, response),
  0,
);
const browser = await launchChromium(NO_OTHER_HOSTS);
const context = await browser.newContext({
  viewport: { width: 1360, height: 900 },
  permissions: ["clipboard-read", "clipboard-write"],
});
const errors = [];
context.on("weberror", (error) => errors.push(error.error().message));
context.setDefaultTimeout(60_000);
const tab = await context.newPage();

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
const list = (name, page = tab) => page.getByRole("list", { name, exact: true });
const idsIn = (name, page) =>
  list(name, page)
    .getByRole("listitem")
    .evaluateAll((items) => items.map((item) => item.dataset.id));
const query = tab.getByRole("searchbox", { name: "Query" });
const library = async (options) =>
  idsOf(await searchIn(tab, await query.inputValue(), { limit: 7, upTo: "instant", ...options }));
const shows = (name, page) => expect.poll(() => idsIn(name, page), { timeout: 60_000 });
const press = (name, page = tab) => page.getByRole("button", { name, exact: true }).click();
const dropNew = (files, page = tab) => {
  const folder = folderOf(files);
  return drop(page, ...Object.keys(files).map((name) => join(folder, name)));
};
function intercepting(answer) {
  intercept = answer;
  onTestFinished(stopIntercepting);
}
function stopIntercepting() {
  intercept = () => false;
}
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
  await press("Copy");
  await tab.getByRole("button", { name: "Copied" }).waitFor();
  expect(await tab.evaluate(() => navigator.clipboard.readText())).toBe(
    await tab.locator(".prompt").textContent(),
  );
});

test("it has no fault that axe finds, and on a phone all four lists fit the screen with their ranks", async () => {
  expect(await accessibilityFaults(tab)).toEqual([]);
  await tab.emulateMedia({ colorScheme: "dark" });
  await tab.setViewportSize({ width: 360, height: 740 });
  expect(await accessibilityFaults(tab)).toEqual([]);
  expect(await tab.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const { x, width } = await list("Reranked").boundingBox();
  expect(x + width).toBeLessThan(360);
  const areShown = await tab.locator(".ranks abbr").evaluateAll((marks) =>
    marks.map((mark) => {
      const [{ width, right, bottom }, row] = [mark, mark.closest("li")].map((each) =>
        each.getBoundingClientRect(),
      );
      return width > 0 && right <= row.right && bottom <= row.bottom;
    }),
  );
  expect(new Set(areShown)).toEqual(new Set([true]));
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

test("the marks in the fused list give every place, and say why a page is held on top", async () => {
  await query.fill("npm link");
  await tab.getByLabel("alpha").fill("0.9");
  await shows("Fused").toEqual(await library({ alpha: 0.9 }));
  await tab.getByText("They count as K 0.10, M 0.90").waitFor();
  await tab.getByText(/exact holds a page on top.*the query as its title/).waitFor();
  const rows = await list("Fused")
    .locator(".ranks")
    .evaluateAll((rows) => rows.map((row) => Array.from(row.children, (mark) => mark.textContent)));
  const held = rows.filter(([mark]) => mark === "exact");
  expect(rows.slice(0, held.length)).toEqual([expect.anything(), ...held.slice(1)]);
  const scores = rows
    .slice(held.length)
    .map((marks) =>
      marks.reduce((sum, mark) => sum + { K: 0.1, M: 0.9 }[mark[0]] / (10 + Number(mark.slice(1))), 0),
    );
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));

  const fused = await idsIn("Fused");
  for (const name of ["Keyword", "Meaning"])
    for (const [at, id] of (await idsIn(name)).entries())
      if (fused.includes(id)) expect(rows[fused.indexOf(id)]).toContain(name[0] + (at + 1));
});

test("Back from a page of the manual, which fits a phone, and a reload keep the query and the controls", async () => {
  const fused = await idsIn("Fused");
  await tab.setViewportSize({ width: 360, height: 740 });
  const link = list("Fused").getByRole("link").last();
  await link.evaluate((link) => link.scrollIntoView({ block: "center" }));
  const scrolled = await tab.evaluate(() => scrollY);
  await link.click();
  await tab.waitForURL(/\.html/);
  await tab.goto(`${url}demo/manual/commands/npm-install.html`);
  expect(await tab.locator("meta[name=viewport]").getAttribute("content")).toContain("width=device-width");
  expect(await tab.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await tab.goBack();
  for (const comeBack of [() => tab.goBack(), () => tab.reload()]) {
    await comeBack();
    await shows("Fused").toEqual(fused);
    expect(await query.inputValue()).toBe("npm link");
    expect(await tab.getByLabel("alpha").inputValue()).toBe("0.9");
    expect(await tab.getByLabel("Use the models").isChecked()).toBe(false);
    await expect.poll(() => tab.evaluate(() => scrollY)).toBe(scrolled);
  }
  await tab.setViewportSize({ width: 1360, height: 900 });
  await press("Reset");
});

test("a failure to open, to search or to load a model is said in plain words, and can be tried again", async () => {
  const page = await (await browser.newContext()).newPage();
  onTestFinished(() => page.context().close());
  page.setDefaultTimeout(60_000);
  const refuse = (pattern) =>
    intercepting(({ url }, response) => pattern.test(url) && response.writeHead(503).end());
  const alert = (text) => page.getByRole("alert").getByText(text, { exact: true }).waitFor();

  refuse(/inkling\.json/);
  await page.goto(`${url}demo/`);
  await alert("Search could not be loaded.");
  refuse(/\.bin/);
  await press("Try again", page);
  await alert("The search failed.");
  expect(await page.locator(".empty").allTextContents()).toEqual(Array(4).fill("Failed"));
  refuse(/models\//);
  await press("Try again", page);
  await alert("A model could not be loaded.");
  expect(await idsIn("Fused", page)).toHaveLength(7);
  expect(await page.locator(".lesson").textContent()).not.toMatch(/Nothing/);
  expect(await page.locator(".empty").allTextContents()).toEqual(["Failed"]);
  expect(await accessibilityFaults(page)).toEqual([]);
  stopIntercepting();
  await press("Try again", page);
  await page.locator(".lists:is([data-stage=model], [data-stage=rerank])").waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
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

test("dropped files are searched by keyword, with the query that was there, and a PDF is cited by its page", async () => {
  await query.fill("dough");
  await dropNew({
    "bread.pdf": await pdfOf(browser, "Bread", "Knead the dough and let it rise."),
    "empty.txt": "",
  });
  await shows("Keyword").toEqual(["bread.pdf"]);
  expect(await list("Files that were not added").textContent()).toBe("empty.txt: It is empty.");
  await tab.locator(".prompt").getByText("(bread.pdf#page=1)").waitFor();

  await query.fill("frozen screen");
  await shows("Keyword").toEqual([]);
  await settled("keyword");
  expect(await tab.locator(".lesson").textContent()).toMatch(/^Your files are searched by keyword only/);
});

test("a second tab follows the files as they are added, replaced and removed, also without a list of databases", async () => {
  await press("Remove them");
  await press("Remove");
  await tab.getByLabel("Where to search").waitFor({ state: "detached" });
  const other = await context.newPage();
  onTestFinished(() => other.close());
  // As in Firefox before 126.
  await other.addInitScript(() => {
    delete IDBFactory.prototype.databases;
    Object.defineProperty(navigator, "connection", { value: { saveData: true } });
  });
  await other.goto(`${url}demo/`);
  await other.getByRole("searchbox", { name: "Query" }).fill("zeppelin");

  await dropNew({ "trip.zip": await zipOf({ "a.md": "A zeppelin.", "b.md": "Another zeppelin." }) });
  await other.getByLabel("Where to search").selectOption("Your files");
  await shows("Keyword", other).toHaveLength(2);
  await dropNew({ "trip.zip": await zipOf({ "a.md": "A silver zeppelin." }) });
  await tab.getByRole("alertdialog").getByText("Replacing removes 1 file: trip/b.md").waitFor();
  await press("Replace");
  await shows("Keyword", other).toEqual(["trip/a.md"]);
  await list("Keyword", other).getByText("silver").waitFor();

  await other.reload();
  await shows("Keyword", other).toEqual(["trip/a.md"]);
  await press("Remove them", other);
  await press("Remove", other);
  await tab.getByLabel("Where to search").waitFor({ state: "detached" });
  await shows("Keyword").not.toContain("trip/a.md");
});

test("an add shows its progress and outlasts a switch of the models, and then meaning finds the files", async () => {
  await tab.reload();
  await query.fill("frozen screen");
  const held = [];
  intercepting((request, response) => /files\/zip\.js/.test(request.url) && held.push([request, response]));
  await dropNew({
    "hang.md":
      "# Application not responding\n\nWhen a program hangs, force it to quit. <img src=x onerror=alert(1)>",
    "more.zip": await zipOf({ "bread.md": "Knead the dough and let it rise." }),
  });
  await tab.getByText("Adding… 1 file.").waitFor();
  await tab.getByRole("progressbar", { name: "Adding files" }).waitFor();
  await tab.getByLabel("Use the models").check();
  await expect.poll(() => held.length, { timeout: 60_000 }).toBe(1);
  stopIntercepting();
  files(...held[0]);
  await tab.getByText("Added 2 files.", { exact: true }).waitFor();
  await shows("Meaning").toEqual(expect.objectContaining({ 0: "hang.md" }));
  expect(await idsIn("Keyword")).toEqual([]);
});

test("a tab that is open across a redeploy moves to the new build when its box is next used", async () => {
  await tab.getByLabel("Use the models").uncheck();
  await query.fill("password");
  await tab.getByLabel("Where to search").selectOption("npm's manual");
  await shows("Keyword").toContain("commands/npm-profile.html");
  await query.blur();
  // The earlier build's blobs stay, as on a host that deletes nothing.
  cpSync(join(HELP_SITE, "inkling"), join(site, "demo/inkling"), { recursive: true });
  await query.focus();
  await shows("Keyword").not.toContain("commands/npm-profile.html");
  await shows("Keyword").not.toEqual([]);
});
