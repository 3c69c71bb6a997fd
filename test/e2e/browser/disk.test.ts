import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { NO_OTHER_HOSTS, searchIn, visit } from "../../support/browser.ts";
import { launchChromium } from "../../support/chromium.ts";
import { folderOf, idsOf, inkling, run, search } from "../../support/cli.ts";
import { removingScript } from "../../support/compatibility/features.ts";
import { HELP_PAGES, page } from "../../support/sites.ts";
import { keywordSite } from "../../support/widget.ts";

/** It names no encoding, so a script from disk would be read as Windows-1252. */
const HOME = `<!doctype html><html lang="en"><meta name="robots" content="noindex"><title>Search</title>
  <script src="inkling/anywhere.js"></script><inkling-search></inkling-search></html>`;
const LANTERNS = {
  "index.html": HOME,
  "garden/index.html": page("Café lights", "<p>Hang the lanterns before dusk.</p>"),
};

/** These pages have only what the oldest supported browsers have. */
const OLDEST = removingScript();
const browser = await launchChromium(NO_OTHER_HOSTS);
// As a reader would unzip it, somewhere else.
const site = join(folderOf(), "my manual #2 (é)");

beforeAll(async () => {
  const built = folderOf({ ...HELP_PAGES, ...LANTERNS });
  await inkling("index", built, "--from-disk", "--no-reranker");
  cpSync(built, site, { recursive: true });
});
afterAll(() => browser.close());

async function openFromDisk(folder) {
  const tab = await browser.newPage();
  onTestFinished(() => tab.close());
  tab.setDefaultTimeout(60_000);
  tab.errors = [];
  tab.on("pageerror", (error) => tab.errors.push(error.message));
  await tab.addInitScript(OLDEST);
  await tab.goto(pathToFileURL(join(folder, "index.html")).href);
  return tab;
}

const diskSite = (files = LANTERNS, ...options) => keywordSite(files, "--from-disk", ...options);

const ask = (tab, query, options) =>
  tab.evaluate(
    async ([query, options]) => (await Inkling.openSite()).search(query, options),
    [query, options],
  );

test("the widget of a page on disk finds a page, and its link opens the file", async () => {
  const tab = await openFromDisk(site);
  await tab.getByRole("combobox").fill("lanterns");
  await tab.locator("[data-stage=instant]").waitFor();
  expect(await tab.getByRole("option").first().textContent()).toContain("Café lights");
  expect(await tab.locator("inkling-search").ariaSnapshot()).not.toMatch(/â€|MB/);
  await tab.getByRole("combobox").press("Enter");
  await tab.waitForURL(/garden\/index\.html/);
  expect(await tab.getByRole("heading").textContent()).toBe("Café lights");
  expect(tab.errors).toEqual([]);
});

test("from disk, instant gives what the command line gives, and the models say why they cannot run", async () => {
  const tab = await openFromDisk(site);
  const results = await ask(tab, "frozen screen");
  expect(results).toMatchObject({ stage: "instant" });
  expect(results.hits[0].id).toBe("not-responding.html");
  expect(idsOf(results)).toEqual(idsOf(await search(site, "frozen screen", "--up-to", "instant")));
  expect(await ask(tab, "frozen screen", { upTo: "rerank" })).toMatchObject({
    stage: "instant",
    shortfall: { message: expect.stringContaining("opened from disk") },
  });
});

test("the same page on a host uses the ordinary scripts and every stage", async () => {
  const { tab, host, problems } = await visit(browser, site, "index.html");
  await tab.getByRole("combobox").fill("lanterns");
  await tab.locator("[data-stage=instant]").waitFor();
  expect(await ask(tab, "frozen screen", { upTo: "model" })).toMatchObject({ stage: "model" });
  expect(host.requests.filter((path) => path.includes("disk"))).toEqual([]);
  expect(problems).toEqual([]);
});

test("another language's grammar works from disk", async () => {
  const files = { "index.html": HOME, "a.html": page("Garten", "<p>Die Laternen leuchten.</p>") };
  const tab = await openFromDisk(await diskSite(files, "--language", "de"));
  expect(idsOf(await ask(tab, "Laterne leuchtet "))).toEqual(["a.html"]);
});

test("from disk, refresh moves to a copy that has replaced this one", async () => {
  const folder = await diskSite();
  const tab = await openFromDisk(folder);
  const refresh = () => tab.evaluate(() => site.refresh());
  await tab.evaluate("Inkling.openSite().then((opened) => void (window.site = opened))");
  expect(await refresh()).toBe(false);
  await inkling(
    "index",
    folderOf({ "more.html": page("Candles", "") }, folder),
    "--from-disk",
    "--keyword-only",
  );
  expect([await refresh(), idsOf(await searchIn(tab, "candles"))]).toEqual([true, ["more.html"]]);
  rmSync(join(folder, "inkling/disk"), { recursive: true });
  expect(await refresh()).toBe(false);
});

test("a copy without its data says so, and does not wait", async () => {
  const folder = await diskSite();
  rmSync(join(folder, "inkling/disk"), { recursive: true });
  const tab = await openFromDisk(folder);
  await expect(ask(tab, "lanterns")).rejects.toThrow("Index the site with --from-disk, and copy all of it.");
});

test("a later build leaves no data of the earlier one, and no file of the owner's is touched", async () => {
  const folder = await diskSite();
  const scripts = () => readdirSync(join(folder, "inkling/disk"));
  const earlier = scripts();
  folderOf({ "more.html": page("More", "<p>Candles.</p>"), "inkling/disk/mine.js": "mine" }, folder);
  const printed = await inkling("index", folder, "--from-disk", "--keyword-only");
  expect(printed).toContain('<script src="inkling/anywhere.js">');
  expect(scripts()).not.toEqual(expect.arrayContaining(earlier));
  expect(scripts()).toHaveLength(earlier.length + 1);

  await inkling("index", folder, "--keyword-only");
  expect(scripts()).toEqual(["mine.js"]);
  expect(existsSync(join(folder, "inkling/anywhere.js"))).toBe(false);

  folderOf({ "inkling/anywhere.js": "mine" }, folder);
  expect(await run(["index", folder, "--from-disk", "--keyword-only"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("anywhere.js is not a file that Inkling wrote"),
  });
});
