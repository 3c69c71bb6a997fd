import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { NO_OTHER_HOSTS } from "../../../support/browser.ts";
import { launchChromium } from "../../../support/chromium.ts";
import { folderOf } from "../../../support/cli.ts";
import { accessibilityFaults, drop, hostOf, searchBox, tabOf, viewerOf } from "../../../support/viewer.ts";

const PICTURE = readFileSync("public/icon-512.png");

const browser = await launchChromium(NO_OTHER_HOSTS);
const site = await viewerOf({ Lamps: { "a.md": "# Lamps\n\nThey burn oil." } });
afterAll(() => browser.close());

const dropNew = (tab, name, files) => drop(tab, join(folderOf(files), name));
const press = (tab, name) => tab.getByRole("button", { name, exact: true }).click();
const storedOriginals = (tab) =>
  tab.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const { name } = (await indexedDB.databases()).find(({ name }) => name.endsWith("originals"));
    const database = await done(indexedDB.open(name));
    return done(database.transaction("originals").objectStore("originals").getAllKeys());
  });

test("a file or folder replaces another only at the reader's word, and a second tab follows", async () => {
  const host = await hostOf(site);
  const tab = await tabOf(browser, `${host.url}docs/`);
  const other = await tab.context().newPage();
  await other.goto(tab.url());
  await searchBox(other).fill("zeppelin");
  const otherFinds = () =>
    expect.poll(async () => (await other.locator(".hit-title").allTextContents()).sort(), {
      timeout: 60_000,
    });
  await searchBox(tab).waitFor();

  await dropNew(tab, "README.md", { "README.md": "# First\n\nA zeppelin." });
  await otherFinds().toEqual(["First"]);
  await tab
    .getByText("Your files are searched by keyword only. Search by meaning needs language models")
    .waitFor();
  const second = { "README.md": "# Second\n\nA zeppelin." };
  await dropNew(tab, "README.md", second);
  await tab.getByRole("alertdialog", { name: "You already have a different “README.md”" }).waitFor();
  expect(await accessibilityFaults(tab)).toEqual([]);
  await tab.keyboard.press("Enter");
  await tab.getByText("Added 0 files. Skipped 1 file.").waitFor();
  await dropNew(tab, "README.md", second);
  await press(tab, "Keep both");
  await otherFinds().toEqual(["First", "Second"]);
  await dropNew(tab, "README.md", { "README.md": "# First\n\nNo more." });
  await press(tab, "Replace");
  await otherFinds().toEqual(["Second"]);

  const trip = { "trip/plan.md": "# Plan\n\nBy zeppelin.", "trip/map.png": PICTURE };
  await dropNew(tab, "trip", { ...trip, "trip/old.md": "# Old\n\nA zeppelin.", "trip/old.png": PICTURE });
  await otherFinds().toEqual(["Old", "Plan", "Second"]);
  await dropNew(tab, "trip", trip);
  await press(tab, "Replace");
  await otherFinds().toEqual(["Plan", "Second"]);
  expect(await storedOriginals(tab)).toEqual(["trip/map.png"]);
  await dropNew(tab, "trip", { ...trip, "trip/map.png": Buffer.from(PICTURE).reverse() });
  await tab.getByText("Replacing overwrites 1 file: trip/map.png.").waitFor();
  await tab.keyboard.press("Escape");
  await tab.getByText("Skipped 1 file.").waitFor();

  await press(tab, "Remove trip/plan.md");
  await otherFinds().toEqual(["Second"]);
  expect(await storedOriginals(tab)).toEqual([]);
  await searchBox(other).fill("zeppelin crossing stormy oceans");
  await other.getByText("Pages with some of these words").waitFor();
  expect(tab.errors).toEqual([]);
});
