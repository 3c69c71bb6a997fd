import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { NO_OTHER_HOSTS } from "../../../support/browser.ts";
import { launchChromium } from "../../../support/chromium.ts";
import { LONG_TIMERS, labellingGzip } from "../../../support/faults.ts";
import { copyOf, find, hostOf, install, rowOf, searchBox, tabOf, viewerOf } from "../../../support/viewer.ts";

const SETS = {
  Lamps: { "a.md": "# Lanterns\n\nMade of paper." },
  Kites: { "a.md": "# Box kites\n\nCovered with paper." },
};
const NEW_APP = ["--keyword-only", "--title", "Crafts"];

const browser = await launchChromium(NO_OTHER_HOSTS);
const first = await viewerOf(SETS);
afterAll(() => browser.close());

const titlesIn = (tab) => () => tab.locator(".hit-title").allTextContents();
const eventually = (read) => expect.poll(read, { timeout: 60_000 });
const notice = (tab, text) => tab.getByRole("complementary").getByText(text);

test("an installed set is searched, and the others are named, while the host errs, hangs or is gone", async () => {
  const host = await hostOf(first);
  const tab = await tabOf(browser, `${host.url}docs/`);
  await install(tab, "Lamps");

  for (const failing of ["/inkling.json", "/data/", "/viewer.json"]) {
    host.intercept = (url, response) => url.includes(failing) && response.writeHead(503).end();
    await tab.reload();
    expect(await find(tab, "paper")).toEqual(["Lanterns"]);
    await notice(tab, "The host cannot be reached, so Kites could not be searched.").waitFor();
  }
  expect(await find(tab, "box")).toEqual([]);
  expect(await notice(tab, "Nothing found").count()).toBe(0);

  const [service] = tab.context().serviceWorkers();
  await service.evaluate(`{${LONG_TIMERS}}`);
  host.intercept = (url) => url.includes("/bundles/");
  await tab.reload();
  await searchBox(tab).fill("paper");
  await notice(tab, "Still waiting for the host, to search Kites.").waitFor();
  expect(await titlesIn(tab)()).toEqual(["Lanterns"]);
  await tab.getByLabel("Where to search").selectOption("Lamps");
  expect([await find(tab, "paper"), await notice(tab, "Kites.").count()]).toEqual([["Lanterns"], 0]);

  await tab.getByLabel("Where to search").selectOption("All");
  await notice(tab, "Still waiting").waitFor();
  host.intercept = () => false;
  await service.evaluate("expire()");
  await notice(tab, "could not be searched").waitFor();
  await tab.getByRole("complementary").getByRole("button", { name: "Try again" }).click();
  await eventually(titlesIn(tab)).toHaveLength(2);
  expect([await notice(tab, "host").count(), tab.errors]).toEqual([0, []]);
});

test("with nothing installed, a lost host is not an empty answer, and a redeploy is followed when search is opened", async () => {
  const site = copyOf(first);
  const host = await hostOf(site);
  const tab = await tabOf(browser, `${host.url}docs/`);
  await searchBox(tab).waitFor();
  host.intercept = (url, response) => url.includes("/data/") && response.destroy();
  await find(tab, "paper");
  await notice(tab, "The search could not be finished. The host cannot be reached.").waitFor();
  host.intercept = (_, response) => response.destroy();
  await searchBox(tab).fill("box");
  await notice(tab, "so Lamps and Kites could not be searched").waitFor();
  expect(await notice(tab, /Nothing found|http:/).count()).toBe(0);
  host.intercept = () => false;
  expect(await tab.getByRole("main").getByText("Not installed: Lamps and Kites").count()).toBe(1);
  await eventually(() => find(tab, "paper")).toHaveLength(2);

  const reopen = async () => {
    await searchBox(tab).blur();
    await searchBox(tab).focus();
  };
  await viewerOf({ ...SETS, Kites: { "b.md": "# Stunt kites\n\nNo paper here." } }, { site });
  await reopen();
  await eventually(titlesIn(tab)).toContain("Stunt kites");

  // The scripts of the running app go too.
  await viewerOf(SETS, { site, options: NEW_APP });
  await Promise.all([tab.waitForEvent("load"), reopen()]);
  await eventually(titlesIn(tab)).toContain("Box kites");
});

test("a new app is started only once it is saved whole, or where the saved one is damaged", async () => {
  const site = copyOf(first);
  const host = await hostOf(site);
  const tab = await tabOf(browser, `${host.url}docs/`);
  await install(tab, "Lamps");
  const savedApp = () =>
    tab.evaluate(async () => {
      const cacheName = (await caches.keys()).find((name) => name.endsWith(":app"));
      return (await (await caches.match("saved.json", { cacheName })).json()).folder;
    });
  const old = await savedApp();
  await viewerOf(SETS, { site, options: NEW_APP });

  host.intercept = (url, response) => url !== "/docs/" && response.destroy();
  await tab.reload();
  expect(await tab.title()).toBe("Documentation");
  expect(await find(tab, "lanterns")).toEqual(["Lanterns"]);

  host.intercept = () => false;
  await tab.reload();
  await eventually(savedApp).not.toBe(old);
  await tab.reload();
  await rowOf(tab, "Lamps").getByText("Ready offline").waitFor();
  expect(await tab.title()).toBe("Crafts");

  await tab.evaluate(async () => {
    const cache = await caches.open((await caches.keys()).find((name) => name.endsWith(":app")));
    await cache.put(document.querySelector("script").src, new Response("rot"));
  });
  await tab.goto("about:blank");
  await viewerOf(SETS, { site });
  await eventually(() => tab.goto(`${host.url}docs/`).then(() => tab.title())).toBe("Documentation");
});

test("from a host that labels gzip files as Apache does, a set is read, installed and searched offline", async () => {
  const host = await hostOf(first);
  const labelling = labellingGzip(first);
  // The host's own compression of a file that is no blob is not mistaken for that.
  host.intercept = (path, response) =>
    path.endsWith(".wasm.bin")
      ? response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(readFileSync(join(first, path))))
      : labelling(path, response);
  const tab = await tabOf(browser, `${host.url}docs/#page=lamps/a.md`);
  await tab.getByText("Made of paper.").waitFor();
  await tab.getByRole("link", { name: "Library", exact: true }).click();
  await install(tab, "Kites");
  host.stop();
  await tab.reload();
  expect([await find(tab, "covered"), tab.errors]).toEqual([["Box kites"], []]);
});
