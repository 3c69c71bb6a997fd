import { createHash, randomBytes } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { unzip } from "../../../../src/browser/files/zip.ts";
import { NO_OTHER_HOSTS } from "../../../support/browser.ts";
import { launchChromium } from "../../../support/chromium.ts";
import { folderOf } from "../../../support/cli.ts";
import { page } from "../../../support/sites.ts";
import {
  copyOf,
  drop,
  exported,
  find,
  hostOf,
  install,
  marked,
  pdfOf,
  rowOf,
  searchBox,
  startBrowser,
  tabOf,
  viewerOf,
  zipOf,
} from "../../../support/viewer.ts";

const LAMPS = {
  "index.html": page("Lamps", '<p>Paper lanterns. <a href="oil.html">Oil</a></p>'),
  "oil.html": page("Oil", "<p>Trim the wick.</p>"),
};

const browser = await launchChromium(NO_OTHER_HOSTS);
const lamps = await viewerOf({ Lamps: LAMPS });
afterAll(() => browser.close());

async function open(site, options) {
  const host = await hostOf(site);
  return { host, tab: await tabOf(browser, `${host.url}docs/`, options) };
}

test("with the server stopped and the browser restarted, all four stages find a page and it can be read", async () => {
  const manual = folderOf();
  for (const name of ["uninstall", "prune", "publish", "unpublish", "ping", "star", "login", "cache"])
    cpSync(
      `node_modules/npm/docs/output/commands/npm-${name}.html`,
      join(manual, `commands/npm-${name}.html`),
    );
  const house = {
    "plan.md": "# Floor plan\n\nThe pantry. ![Plan](plan.png)",
    "plan.png": readFileSync("public/icon-512.png"),
    "boiler.pdf": await pdfOf(browser, "Boiler manual", "<p>Bleed the radiator when it gurgles.</p>"),
  };
  const sets = { npm: manual, House: house };
  const site = await viewerOf(sets, { options: [] });
  const [host, profile] = [await hostOf(site), folderOf()];
  let tab = await startBrowser(profile, `${host.url}docs/`);
  await install(tab, "npm");
  await install(tab, "House");
  await find(tab, "get rid of a package");
  expect(await tab.locator("#hits").getAttribute("data-stage")).toBe("instant");
  expect(host.requests.filter((url) => url.includes("/models/"))).toEqual([]);
  await install(tab, "Language models");
  const session = await tab.context().newCDPSession(tab);
  expect((await session.send("Page.getInstallabilityErrors")).installabilityErrors).toEqual([]);

  // The saved copy of npm stays in use, though the host no longer offers it.
  await viewerOf(
    { House: { ...house, "attic.md": "# Attic\n\nDust." }, Lamps: LAMPS },
    { site, options: [] },
  );
  await tab.goto(`${host.url}docs/`);
  host.requests.length = 0;
  await install(tab, "House", "Update");
  expect(host.requests.filter((url) => url.includes("/models/"))).toEqual([]);
  await tab.context().close();
  host.stop();

  tab = await startBrowser(profile, `${host.url}docs/`);
  await tab.getByText("The host cannot be reached").waitFor();
  await tab.getByText("Ready offline").nth(2).waitFor();
  expect(await rowOf(tab, "Lamps").count()).toBe(0);
  await tab.locator("#hits").evaluate((hits) => {
    window.stages = new Set();
    new MutationObserver(() => window.stages.add(hits.dataset.stage)).observe(hits, {
      attributeFilter: ["data-stage"],
    });
  });
  expect((await find(tab, "get rid of a package")).slice(0, 2).join()).toContain("npm-uninstall");
  expect(await tab.evaluate(() => [...window.stages])).toEqual(["keyword", "instant", "model", "rerank"]);
  await tab.getByRole("option", { name: /^npm-uninstall/ }).click();
  await marked(tab, "passage");
  await tab.locator("article").getByRole("link", { name: "npm prune" }).click();
  await tab
    .locator("article")
    .getByRole("heading", { name: /npm-prune/ })
    .waitFor();

  expect((await find(tab, "gurgling radiator"))[0]).toBe("Boiler manual");
  await tab.keyboard.press("Enter");
  await tab.locator(".pdf-page canvas").waitFor();
  await tab.goto(`${host.url}docs/#page=house/plan.md`);
  await tab.locator("img[alt=Plan][src]").waitFor();
  await drop(tab, join(folderOf({ "bread.md": "# Bread\n\nKnead the dough and let it rise." }), "bread.md"));
  await tab.getByText("Added 1 file").waitFor();
  await expect.poll(async () => (await find(tab, "baking a loaf"))[0], { timeout: 120_000 }).toBe("Bread");
  expect(tab.errors).toEqual([]);
}, 400_000);

test("an install that is paused, cut or fed a wrong file is not ready, and resumes where it stopped", async () => {
  const { host, tab } = await open(lamps);
  const row = rowOf(tab, "Lamps");
  const isManifest = (url) => url.endsWith("/inkling.json");
  const held = new Promise((resolve) => {
    host.intercept = (url) => isManifest(url) && !resolve();
  });
  await row.getByRole("button", { name: "Install" }).click();
  await held;
  expect(await row.getByRole("progressbar").evaluate((bar) => bar.value)).toBeGreaterThan(0.5);
  await row.getByRole("button", { name: "Pause" }).click();
  await row.getByRole("button", { name: "Resume" }).waitFor();
  await tab.reload();

  for (const [answer, message] of [
    [(response) => response.destroy(), "The host cannot be reached"],
    [(response) => response.end("<h1>Sign in to the Wi-Fi</h1>"), "A file is missing or damaged"],
  ]) {
    host.intercept = (url, response) => isManifest(url) && answer(response);
    await row.getByRole("button", { name: "Resume" }).click();
    await row.getByText(message).waitFor();
    expect(await row.getByText("Ready offline").count()).toBe(0);
  }
  await row.getByRole("button", { name: "Resume" }).waitFor();
  const arrived = await tab.evaluate(async () => {
    const cache = await caches.open((await caches.keys()).find((name) => name.endsWith("lamps")));
    return (await cache.keys()).map(({ url }) => new URL(url).pathname);
  });
  expect(arrived.length).toBeGreaterThan(1);
  Object.assign(host, { intercept: () => false, requests: [] });
  await install(tab, "Lamps", "Resume");
  expect(host.requests.filter((url) => url.includes("/app/") && !/icon|manifest/.test(url))).toEqual([]);
  expect(host.requests.filter((url) => arrived.includes(url))).toEqual([]);
});

test("an update that does not fit keeps the old copy, and one that does fetches only what changed", async () => {
  const site = copyOf(lamps);
  const { host, tab } = await open(site);
  await install(tab, "Lamps");
  const before = host.requests.filter((url) => url.includes("/documents/"));
  const candles = page("Lamps", '<p>Wax candles. <a href="film.mp4">Film</a></p>');
  await viewerOf({ Lamps: { ...LAMPS, "index.html": candles, "film.mp4": randomBytes(3e6) } }, { site });
  await tab.context().clearCookies();
  await tab.reload();

  const session = await tab.context().newCDPSession(tab);
  const origin = new URL(host.url).origin;
  const { usage } = await session.send("Storage.getUsageAndQuota", { origin });
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: usage + 1e6 });
  await rowOf(tab, "Lamps").getByRole("button", { name: "Update" }).click();
  await tab.getByText(/not enough room.*The copy that you had is unchanged/).waitFor();
  // The host no longer has this version.
  const other = await tab.context().newPage();
  await other.goto(tab.url());
  expect(await find(other, "lanterns")).toEqual(["Lamps"]);
  await other.keyboard.press("Enter");
  await other.locator("article").getByText("Paper lanterns").waitFor();

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  host.requests.length = 0;
  await install(tab, "Lamps", "Update");
  const fetched = host.requests.filter((url) => url.includes("/documents/"));
  // The inventory, the list of contents, the changed page and the film.
  expect([fetched.length, fetched.filter((url) => before.includes(url))]).toEqual([4, []]);
  await other.locator("article").getByText("Wax candles").waitFor();
  expect([await find(tab, "lanterns"), await find(tab, "candles")]).toEqual([[], ["Lamps"]]);
  const kept = await tab.evaluate(
    (urls) => Promise.all(urls.map(async (url) => !!(await caches.match(url)))),
    before,
  );
  // The app's inventory and the unchanged page.
  expect(kept.filter(Boolean)).toHaveLength(2);

  await rowOf(tab, "Lamps").getByRole("button", { name: "Remove" }).click();
  await tab.getByRole("alertdialog").getByRole("button", { name: "Remove" }).click();
  await rowOf(tab, "Lamps").getByRole("button", { name: "Install" }).waitFor();
  expect(await tab.evaluate(() => caches.keys())).toEqual([expect.stringMatching(/:app$/)]);
  expect(await tab.getByRole("alert").count()).toBe(0);
});

test("persistence is asked for, a damaged file is noticed and repaired, and eviction is explained", async () => {
  const { host, tab } = await open(lamps, {
    prepare: (context) =>
      context.addInitScript(() => {
        const { persist } = StorageManager.prototype;
        StorageManager.prototype.persist = function () {
          window.hasAsked = true;
          return persist.call(this);
        };
      }),
  });
  await install(tab, "Lamps");
  expect(await tab.evaluate(() => window.hasAsked)).toBe(true);
  await tab.getByText(/\d MB used/).waitFor();
  await drop(tab, join(folderOf({ "a.txt": "A note" }), "a.txt"));
  await tab.getByText("Added 1 file").waitFor();

  await tab.evaluate(async () => {
    const cache = await caches.open((await caches.keys()).find((name) => name.endsWith("lamps")));
    await cache.put(
      (await cache.keys()).find(({ url }) => url.includes("/data/")),
      new Response("rot"),
    );
  });
  await tab.reload();
  await rowOf(tab, "Lamps").getByText("Files are missing").waitFor();
  await install(tab, "Lamps", "Repair");

  const session = await tab.context().newCDPSession(tab);
  await tab.goto("about:blank");
  const storageTypes = "cache_storage,indexeddb,service_workers";
  await session.send("Storage.clearDataForOrigin", { origin: new URL(host.url).origin, storageTypes });
  await tab.goto(`${host.url}docs/`);
  await tab.getByText("The browser has cleared what was saved here: Lamps and your own files").waitFor();
  await rowOf(tab, "Lamps").getByRole("button", { name: "Install" }).waitFor();
  await tab.getByRole("button", { name: "Dismiss" }).click();
  await tab.reload();
  expect(await find(tab, "lanterns")).toEqual(["Lamps"]);
  expect(await tab.getByRole("alert").count()).toBe(0);
});

test("where all storage is refused, the viewer says so and still searches and reads", async () => {
  const refuse = () => {
    const get = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    for (const name of ["indexedDB", "caches", "localStorage"]) Object.defineProperty(window, name, { get });
    Object.defineProperty(navigator, "serviceWorker", { get });
  };
  const { tab } = await open(lamps, { prepare: (context) => context.addInitScript(refuse) });
  await tab.getByText("this browser refuses the storage").waitFor();
  expect(await tab.getByRole("button", { name: "Install" }).isDisabled()).toBe(true);
  await drop(tab, join(folderOf({ "a.txt": "A note" }), "a.txt"));
  await tab.getByText("Your files could not all be stored").waitFor();
  expect(await find(tab, "lanterns")).toEqual(["Lamps"]);
  await tab.keyboard.press("Enter");
  expect(await marked(tab, "word")).toEqual(["lanterns"]);
  expect(tab.errors).toEqual([]);
});

test("an exported set works, with its vectors, in another viewer, and can bring no code", async () => {
  const german = '<html lang="de"><title>Bäume</title><p>Die alten Bäume werfen lange Schatten.</p>';
  const trees = await viewerOf({ Trees: { "a.html": german } });
  const bakery = await viewerOf(
    { Bakery: { "a.md": "# Bread\n\nKnead the dough.", "b.md": "# Tax\n\nFile a return." } },
    { options: ["--no-reranker"] },
  );
  const files = {};
  for (const [name, site] of Object.entries({ Trees: trees, Bakery: bakery })) {
    const { tab } = await open(site);
    await install(tab, name);
    files[name] = await exported(tab, name);
  }

  /** The export with one more file, or a changed one, duly listed. */
  const tampered = async (change) => {
    const entries = {};
    for (const { path, read } of await unzip(new Blob([readFileSync(files.Trees)])))
      entries[path] = Buffer.from(await (await read()).arrayBuffer());
    const record = JSON.parse(entries["inkling-set.json"]);
    const add = (path, content) => {
      const hash = createHash("sha256").update(content).digest("hex").slice(0, 16);
      entries[path ?? `documents/${hash}.bin`] = content;
      return { path: path ?? `documents/${hash}.bin`, bytes: content.length, hash };
    };
    const file = add(...change(record.set.folder, entries));
    const others = JSON.parse(gunzipSync(entries[record.set.inventory.path])).filter(
      ({ path }) => path !== file.path,
    );
    record.set.inventory = add(undefined, gzipSync(JSON.stringify([...others, file])));
    return zipOf({ ...entries, "inkling-set.json": JSON.stringify(record) });
  };
  const desk = folderOf({
    "app.inkling": await tampered(() => ["app/x/main.js", "fetch('/leak')"]),
    "away.inkling": await tampered((folder, entries) => {
      const manifest = JSON.parse(entries[`${folder}inkling.json`]);
      return [`${folder}inkling.json`, JSON.stringify({ ...manifest, sharedModels: "/leak/" })];
    }),
    "cut.inkling": readFileSync(files.Bakery).subarray(0, 5000),
    "script.inkling": await tampered((folder) => [`${folder}languages/de.js`, "throw new Error('It ran')"]),
  });
  const { host, tab } = await open(lamps);
  await searchBox(tab).waitFor();
  await drop(
    tab,
    files.Bakery,
    ...["script", "app", "away", "cut"].map((name) => join(desk, `${name}.inkling`)),
  );
  await tab.getByText("cut.inkling:").waitFor();
  expect(await tab.locator(".failures li").allTextContents()).toEqual([
    "app.inkling: It holds app/x/main.js, which is no part of a set.",
    "away.inkling: Its index refers to files that are no part of a set.",
    "cut.inkling: It is cut short, or is not an exported set.",
  ]);
  host.stop();
  await tab.reload();
  await tab.getByText("Ready offline").nth(1).waitFor();
  expect((await find(tab, "Baum Schatten"))[0]).toBe("Bäume");
  expect((await find(tab, "baking"))[0]).toBe("Bread");
  await tab.keyboard.press("Enter");
  await tab.locator("article").getByText("Knead the dough").waitFor();
});
