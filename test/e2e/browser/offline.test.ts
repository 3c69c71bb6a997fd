import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { NO_OTHER_HOSTS, openSiteIn, searchIn } from "../../support/browser.ts";
import { launchChromium } from "../../support/chromium.ts";
import { folderOf, idsOf, inkling, manifestOf } from "../../support/cli.ts";
import { HELP_SITE, page, searchPage } from "../../support/sites.ts";
import { hostOf, startBrowser, tabOf } from "../../support/viewer.ts";
import { eventually } from "../../support/widget.ts";

const [, ANSWERING] = /```js\n(addEventListener\("fetch".*?)```/s.exec(
  readFileSync("docs/offline.md", "utf8"),
);
const WORKER = `${ANSWERING}
  addEventListener("install", (event) => event.waitUntil(caches.open("site").then((cache) => cache.add("ask.html"))));
  addEventListener("activate", () => clients.claim());`;

const browser = await launchChromium(NO_OTHER_HOSTS);
afterAll(() => browser.close());

async function deploy(word, site = folderOf({ "ask.html": searchPage(), "sw.js": WORKER })) {
  await inkling(
    "index",
    folderOf({ "a.html": page("Garden", `<p>Hang the ${word}.</p>`) }, site),
    "--keyword-only",
  );
  return site;
}

async function register(tab) {
  await tab.evaluate(() => navigator.serviceWorker.register("sw.js", { type: "module" }));
  await tab.waitForFunction(() => navigator.serviceWorker.controller);
}

async function visitOf(site) {
  const host = await hostOf(site);
  const tab = await tabOf(browser, `${host.url}ask.html`);
  await register(tab);
  return { host, tab };
}

/** Gives a failure's code. */
const call = (tab, code) =>
  tab.evaluate(
    `import("/inkling/inkling.js").then((inkling) => inkling.${code}).catch((error) => typeof error.code === "string" ? error.code : error.name)`,
  );
const savedUrls = (tab) =>
  tab.evaluate(async () => {
    const lists = (await caches.keys()).map(async (name) => (await caches.open(name)).keys());
    return (await Promise.all(lists)).flat().map(({ url }) => new URL(url).pathname);
  });

/** With the host cut off, and nothing kept in IndexedDB. */
async function findsOffline({ host, tab }, query) {
  const { intercept } = host;
  host.intercept = (_, response) => response.destroy();
  await tab.reload();
  await openSiteIn(tab, "undefined, { keep: false }");
  const { hits } = await searchIn(tab, query, { verbatim: true });
  host.intercept = intercept;
  return hits.length > 0;
}

test("after one call, a restarted browser with no host searches through all four stages", async () => {
  const [site, profile] = [folderOf({ "sw.js": WORKER }), folderOf()];
  cpSync(HELP_SITE, site, { recursive: true });
  const host = await hostOf(site);
  let tab = await startBrowser(profile, `${host.url}ask.html`);
  await register(tab);

  await call(tab, 'saveBundle(undefined, { upTo: "instant" })');
  expect(host.requests.filter((path) => /models|wasm/.test(path))).toEqual([]);
  expect(await call(tab, 'isBundleSaved(undefined, { upTo: "instant" })')).toBe(true);
  expect(await call(tab, "isBundleSaved()")).toBe(false);

  await call(tab, "saveBundle(undefined, { onProgress: (progress) => (window.progress = progress) })");
  const { loadedBytes, totalBytes } = await tab.evaluate(() => window.progress);
  expect([loadedBytes, totalBytes > 20e6]).toEqual([totalBytes, true]);
  await tab.context().clearCookies();
  await tab.context().close();
  host.stop();

  tab = await startBrowser(profile, `${host.url}ask.html`);
  await tab.getByRole("combobox").fill("frozen screen");
  await tab.getByRole("option", { name: /Application not responding/ }).waitFor();
  await openSiteIn(tab);
  const results = await searchIn(tab, "frozen screen", { upTo: "rerank" });
  expect([results.stage, idsOf(results)[0]]).toEqual(["rerank", "not-responding.html"]);
  expect(tab.errors).toEqual([]);
});

test("an update that fails leaves the saved build in use, and one that works leaves nothing of it", async () => {
  const site = await deploy("lanterns");
  const visit = await visitOf(site);
  const { host, tab } = visit;
  await call(tab, "saveBundle()");
  const first = await savedUrls(tab);
  await deploy("candles", site);

  const session = await tab.context().newCDPSession(tab);
  const origin = new URL(host.url).origin;
  const { usage } = await session.send("Storage.getUsageAndQuota", { origin });
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: usage + 50_000 });
  expect(await call(tab, "saveBundle()")).toBe("quota");
  expect(await savedUrls(tab)).toEqual(first);
  await session.send("Storage.overrideQuotaForOrigin", { origin });

  // As a host does that answers every missing file with its home page.
  for (const pattern of [/\/0\.bin/, /search-worker/]) {
    host.intercept = (path, response) => pattern.test(path) && response.end("<!doctype html>");
    expect(await call(tab, "saveBundle()")).toBe("blob-corrupt");
  }
  host.intercept = () => false;
  expect(await findsOffline(visit, "lanterns")).toBe(true);

  host.requests.length = 0;
  await call(tab, "saveBundle()");
  expect(host.requests.filter((path) => path.endsWith(".bin"))).toEqual([]);
  expect([await findsOffline(visit, "candles"), await findsOffline(visit, "lanterns")]).toEqual([
    true,
    false,
  ]);
  expect(await savedUrls(tab)).toHaveLength(first.length);
});

test("new scripts are saved also when the index is the same", async () => {
  const site = await deploy("lanterns");
  const { tab } = await visitOf(site);
  await call(tab, "saveBundle()");
  writeFileSync(join(site, "inkling/widget.js"), "window.isNew = true");
  await call(tab, "saveBundle()");
  expect(await tab.evaluate(async () => (await caches.match("inkling/widget.js")).text())).toContain("isNew");
});

test("a lost file is noticed and fetched again, and forgetBundle leaves only the site's own", async () => {
  const { host, tab } = await visitOf(await deploy("lanterns"));
  expect(await call(tab, "isBundleSaved()")).toBe(false);
  expect(await call(tab, "saveBundle(undefined, { signal: AbortSignal.abort() })")).toBe("AbortError");
  await call(tab, "saveBundle()");
  expect(await call(tab, "isBundleSaved()")).toBe(true);

  const lost = (await savedUrls(tab)).find((path) => path.endsWith(".bin"));
  await tab.evaluate(async (path) => {
    for (const name of await caches.keys()) await (await caches.open(name)).delete(path);
  }, lost);
  expect(await call(tab, "isBundleSaved()")).toBe(false);
  host.requests.length = 0;
  await call(tab, "saveBundle()");
  expect(host.requests.filter((path) => path.endsWith(".bin"))).toEqual([lost]);

  await call(tab, "forgetBundle()");
  expect(await savedUrls(tab)).toEqual(["/ask.html"]);
  expect(await call(tab, 'saveBundle(undefined, { upTo: "all" })')).toBe("bad-input");
  await tab.evaluate(() => Object.defineProperty(window, "caches", { value: undefined }));
  expect(await call(tab, "saveBundle()")).toBe("storage");
});

const finds = async (tab, query) => (await searchIn(tab, query, { verbatim: true })).hits.length > 0;
const savedManifest = (tab) => tab.evaluate(async () => (await caches.match("inkling/inkling.json")).json());

test("a bundle that was saved once, at install, follows each deploy while online and works offline", async () => {
  const saving = `import { saveBundle } from "/inkling/inkling.js";
    addEventListener("install", (event) => event.waitUntil(saveBundle()));`;
  const site = folderOf({ "sw.js": saving + WORKER }, await deploy("lanterns"));
  const visit = await visitOf(site);
  const { host, tab } = visit;
  expect(await findsOffline(visit, "lanterns")).toBe(true);

  // Online it asks whether there is a new build, and nothing that depends on the query.
  host.requests.length = 0;
  await openSiteIn(tab);
  expect([await finds(tab, "garden"), await tab.evaluate(() => site.refresh())]).toEqual([true, false]);
  expect(new Set(host.requests.filter((path) => path.startsWith("/inkling/")))).toEqual(
    new Set(["/inkling/inkling.json?deployed"]),
  );

  await deploy("candles", site);
  await eventually(() => tab.evaluate(() => site.refresh())).toBe(true);
  expect([await finds(tab, "candles"), await finds(tab, "lanterns")]).toEqual([true, false]);
  await eventually(() => savedManifest(tab)).toEqual(manifestOf(site));
  expect(await findsOffline(visit, "candles")).toBe(true);

  await deploy("torches", site);
  await tab.reload();
  await tab.getByRole("combobox").fill("torches");
  await eventually(() => savedManifest(tab)).toEqual(manifestOf(site));
  expect([await findsOffline(visit, "torches"), tab.errors]).toEqual([true, []]);
});

test("until a new build is saved whole, a host that fails or hangs leaves the saved one", async () => {
  const site = await deploy("lanterns");
  const { host, tab } = await visitOf(site);
  await call(tab, "saveBundle()");
  await openSiteIn(tab);
  host.intercept = (path, response) => path.endsWith(".bin") && response.destroy();
  await deploy("candles", site);
  await eventually(() => tab.evaluate(() => site.refresh())).toBe(true);
  host.intercept = (_, response) => response.destroy();
  expect(await finds(tab, "lanterns")).toBe(true);

  host.intercept = () => true;
  await openSiteIn(tab);
  expect([await finds(tab, "lanterns"), tab.errors]).toEqual([true, []]);
});

test("an update saves the stages that were saved, and a newer format is left to its own library", async () => {
  const site = folderOf({ "sw.js": WORKER });
  cpSync(HELP_SITE, site, { recursive: true });
  const { host, tab } = await visitOf(site);
  await call(tab, 'saveBundle(undefined, { upTo: "instant" })');
  const redeploy = (changes) =>
    folderOf({ "inkling/inkling.json": JSON.stringify({ ...manifestOf(site), ...changes }) }, site);
  redeploy({ filters: ["kind"] });
  await openSiteIn(tab);
  await eventually(() => savedManifest(tab)).toEqual(manifestOf(site));
  expect(host.requests.filter((path) => /models|wasm/.test(path))).toEqual([]);

  redeploy({ inkling: 99 });
  folderOf({ "inkling/inkling.js": "export const saveBundle = (...args) => (window.saved = args);" }, site);
  await openSiteIn(tab);
  expect(await finds(tab, "yeast")).toBe(true);
  await eventually(() => tab.evaluate(() => window.saved)).toEqual([
    `${host.url}inkling/`,
    { upTo: "instant" },
  ]);
});
