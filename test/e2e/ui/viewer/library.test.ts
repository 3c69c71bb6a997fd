import { resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { NO_OTHER_HOSTS } from "../../../support/browser.ts";
import { launchChromium } from "../../../support/chromium.ts";
import {
  accessibilityFaults,
  drop,
  exported,
  find,
  hostOf,
  install,
  rowOf,
  tabOf,
  viewerOf,
} from "../../../support/viewer.ts";

/** A set named Lamps, with one page about trimming the wick. */
const RELEASED_EXPORT = resolve("test/stored/set-1.inkling");

const browser = await launchChromium(NO_OTHER_HOSTS);
afterAll(() => browser.close());

const buttonOf = (parent, name) => parent.getByRole("button", { name, exact: true });
const focused = (tab) =>
  tab.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

test("no stray key or click pauses or removes a set, and no other version replaces it unasked", async () => {
  const host = await hostOf(await viewerOf({ Lamps: { "a.md": "# Candles\n\nMelt the wax." } }));
  const options = { viewport: { width: 360, height: 640 }, colorScheme: "dark" };
  const tab = await tabOf(browser, `${host.url}docs/`, options);
  const [row, dialog] = [rowOf(tab, "Lamps"), tab.getByRole("alertdialog")];
  const strayKeys = async () => {
    for (const key of ["Space", "Enter"]) await tab.keyboard.press(key);
  };
  const answer = async (text, choice) => {
    await dialog.getByText(text).waitFor();
    await buttonOf(dialog, choice).click();
    await dialog.waitFor({ state: "detached" });
  };

  host.intercept = (url) => url.endsWith("/inkling.json");
  await buttonOf(row, "Install").dblclick({ delay: 50 });
  await buttonOf(row, "Pause").waitFor();
  await strayKeys();
  await buttonOf(row, "Pause").dispatchEvent("click", { detail: 2 });
  expect(await focused(tab)).toBe("Lamps");
  await expect.poll(() => host.requests.join(), { timeout: 60_000 }).toContain("/inkling.json");
  await buttonOf(row, "Pause").press("Enter");
  host.intercept = () => false;
  await buttonOf(row, "Resume").press("Enter");
  await buttonOf(row, "Remove").waitFor();
  await strayKeys();
  expect(await focused(tab)).toBe("Lamps");

  await buttonOf(row, "Remove").press("Space");
  await dialog.waitFor();
  expect([await focused(tab), await accessibilityFaults(tab)]).toEqual(["Cancel", []]);
  await buttonOf(dialog, "Remove").dispatchEvent("click", { detail: 2 });
  await tab.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  expect(await focused(tab)).toBe("Remove");

  // The same version goes in without a question.
  await drop(tab, await exported(tab, "Lamps"), RELEASED_EXPORT);
  await answer(/In set-1.inkling.*the file may be older/s, "Cancel");
  await buttonOf(row, "Export").waitFor();
  expect(await buttonOf(row, "Update").count()).toBe(0);
  await drop(tab, RELEASED_EXPORT);
  await answer("may be older", "Replace");
  await buttonOf(row, "Update").click();
  await answer("was imported, and may be the newer one", "Cancel");
  await buttonOf(row, "Remove").click();
  await answer("cannot be fetched again", "Cancel");

  // The page has not been told that the host is gone.
  host.stop();
  await buttonOf(row, "Remove").click();
  await answer("The host cannot be reached, so it cannot be fetched again", "Cancel");
  expect(await find(tab, "wick")).toEqual(["Oil"]);
  await tab.keyboard.press("Enter");
  await tab.locator("article").getByText("Trim the wick").waitFor();
  await tab.goto(`${host.url}docs/#library`);
  await buttonOf(row, "Remove").click();
  await answer("cannot be fetched again", "Remove");
  await row.waitFor({ state: "detached" });
  expect(await tab.evaluate(() => document.activeElement.tagName)).toBe("MAIN");
  expect(tab.errors).toEqual([]);
});

test("when the host's models change, the saved ones stay, and no others are fetched", async () => {
  const sets = { Bakery: { "a.md": "# Bread\n\nKnead the dough.", "b.md": "# Tax\n\nFile a return." } };
  const site = await viewerOf(sets, { options: ["--no-reranker"] });
  const host = await hostOf(site);
  const tab = await tabOf(browser, `${host.url}docs/`);
  const models = rowOf(tab, "Language models");
  await install(tab, "Language models");
  await viewerOf(sets, { site, options: [] });
  host.requests.length = 0;

  await install(tab, "Bakery");
  await models.getByText("Not used when searching Bakery").waitFor();
  expect((await find(tab, "baking"))[0]).toBe("Bread");
  expect(host.requests.filter((url) => url.includes("/models/"))).toEqual([]);
});
