import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, describe, expect, test } from "vitest";
import { STAGES } from "../../../../src/core/engine/results.ts";
import { NO_OTHER_HOSTS, openSiteIn, searchIn, visit } from "../../../support/browser.ts";
import { launchChromium } from "../../../support/chromium.ts";
import { folderOf, idsOf, inkling, manifestOf, search } from "../../../support/cli.ts";
import { prefixing, storedBlobs } from "../../../support/faults.ts";
import { HELP_SITE, NPM_SITE, page } from "../../../support/sites.ts";

const browser = await launchChromium(NO_OTHER_HOSTS, "--enable-unsafe-webgpu");
afterAll(() => browser.close());

async function opened(folder, args) {
  const session = await visit(browser, folder);
  await openSiteIn(session.tab, args);
  return session;
}

const streamIn = (tab, query, options) =>
  tab.evaluate(([query, options]) => Array.fromAsync(window.site.stream(query, options)), [query, options]);
const blobsIn = async (tab) => (await storedBlobs(tab))["/inkling/"];

test("the browser and the command line give the same results", async () => {
  const { tab, url } = await opened(NPM_SITE);
  for (const upTo of ["keyword", "instant"]) {
    const inBrowser = JSON.stringify(await searchIn(tab, "get rid of a pakage", { upTo })).replaceAll(
      url,
      "/",
    );
    expect(JSON.parse(inBrowser)).toEqual(await search(NPM_SITE, "get rid of a pakage", "--up-to", upTo));
  }
  const { stage, hits } = await searchIn(tab, "get rid of a package", { upTo: "rerank" });
  expect([stage, hits.length, hits[0].id]).toEqual(["rerank", 10, "commands/npm-uninstall.html"]);
});

test("without upTo a search loads no model, and uses those that are loaded", async () => {
  const { tab, host } = await opened(HELP_SITE);
  expect((await searchIn(tab, "forgot login")).stage).toBe("instant");
  expect(host.requests.filter((path) => path.includes("/models/"))).toEqual([]);

  const progress = await tab.evaluate(async () => {
    const seen = [];
    await window.site.load("model", { onProgress: (event) => seen.push(event) });
    return seen;
  });
  const fetched = host.requests.filter((path) => path.includes("/models/"));
  const bytes = fetched.reduce((sum, path) => sum + readFileSync(join(HELP_SITE, path)).length, 0);
  const { loadedBytes, totalBytes } = progress.at(-1);
  expect([loadedBytes, totalBytes / bytes]).toEqual([totalBytes, expect.closeTo(1, 2)]);
  expect(bytes).toBeLessThan(13_500_000);
  expect((await searchIn(tab, "forgot login")).stage).toBe("model");
  // The adapter here is a software one, which is no use to a visitor.
  expect(await tab.evaluate(() => window.site.devices.model)).toBe("wasm");
});

test("a returning visitor reads the blobs from IndexedDB", async () => {
  const { tab, host } = await opened(NPM_SITE);
  const first = await searchIn(tab, "publish a scoped package");
  const blobs = () => host.requests.filter((path) => path.endsWith(".bin"));
  await expect.poll(async () => (await blobsIn(tab)).length).toBe(blobs().length);
  await (await tab.context().newCDPSession(tab)).send("Network.clearBrowserCache");
  await tab.reload();
  host.requests.length = 0;
  await openSiteIn(tab);
  expect(await searchIn(tab, "publish a scoped package")).toEqual(first);
  expect(blobs()).toEqual([]);
});

test("a page that was opened with a user name and password finds its bundle", async () => {
  const { tab, url } = await visit(browser, HELP_SITE);
  await tab.goto(`${url.replace("//", "//reader:secret@")}blank`);
  expect(await tab.evaluate(() => document.baseURI)).toContain("secret");
  await openSiteIn(tab, '"/inkling/"');
  const { hits } = await searchIn(tab, "password");
  expect(hits[0].url.startsWith(url)).toBe(true);
});

test("links hold the site's sub-path once, wherever the bundle is", async () => {
  const root = folderOf({
    "proj/v2/guide/index.html": page(
      "Guide",
      '<h2 id="é 1">Lamps</h2>lanterns<h2 id="b">More</h2>lanterns too',
    ),
  });
  await inkling(
    "index",
    join(root, "proj/v2"),
    "--keyword-only",
    "--output",
    join(root, "proj/v2/assets/search"),
  );
  const { tab, url } = await visit(browser, root, "proj/v2/guide/");
  const linksWith = async (args) => {
    await openSiteIn(tab, args, "/proj/v2/assets/search/inkling.js");
    const [hit] = (await searchIn(tab, "lanterns")).hits;
    return [hit, ...hit.sections].map((link) => link.url.replace(url, "/"));
  };
  for (const args of ["", '"../assets/search"', '"/proj/v2/assets/search/"']) {
    expect(await linksWith(args)).toEqual([
      "/proj/v2/guide/",
      "/proj/v2/guide/#%C3%A9%201",
      "/proj/v2/guide/#b",
    ]);
  }
  expect((await linksWith('undefined, { baseUrl: "/docs" }'))[0]).toBe("/docs/guide/");
});

describe("cancelling", () => {
  test("a newer stream ends an older one, even while that waits for a model", async () => {
    const { tab, host } = await opened(HELP_SITE);
    host.intercept = (path) => path.includes("/models/");
    const stages = await tab.evaluate(async () => {
      const older = window.site.stream("bread", { upTo: "rerank" });
      const seen = [await older.next(), await older.next()];
      const waiting = older.next();
      const newer = await Array.fromAsync(window.site.stream("printer"));
      return [seen.map(({ value }) => value.stage), await waiting, newer.map(({ stage }) => stage)];
    });
    expect(stages).toEqual([["keyword", "instant"], { done: true }, ["keyword", "instant"]]);
  });

  test("a signal rejects its search and no other, and closing rejects all that follow", async () => {
    const { tab } = await opened(HELP_SITE);
    const outcomes = await tab.evaluate(async () => {
      const outcome = (search) =>
        search.then(
          ({ stage }) => stage,
          (error) => (error.name === "InklingError" ? error.code : error.name),
        );
      const stop = new AbortController();
      const searches = [
        window.site.search("bread", { signal: stop.signal }),
        window.site.search("printer"),
        window.site.search("x", { upTo: "best" }),
      ];
      stop.abort();
      const settled = await Promise.all(searches.map(outcome));
      await window.site.close();
      return [...settled, await outcome(window.site.search("bread"))];
    });
    expect(outcomes).toEqual(["AbortError", "instant", "bad-input", "closed"]);
  });
});

describe("a stage that fails leaves the earlier results standing, and recovers", () => {
  const index = () => manifestOf(HELP_SITE).indexes[0];
  const notFound = (response) => response.writeHead(404).end();
  const homePage = (response) => response.writeHead(200, { "cache-control": "max-age=9999" }).end("<html>");

  test.each([
    ["instant", "blob-missing", () => index().meaning.folder, notFound],
    ["model", "blob-corrupt", () => index().meaning.embedder.weights.folder, homePage],
    ["model", "worker-failed", () => "wasm-worker.js", notFound],
    ["rerank", "network", () => index().reranker.weights.folder, (response) => response.writeHead(503).end()],
  ])("%s, with %s", async (stage, code, broken, answer) => {
    const { tab, host, problems } = await opened(HELP_SITE);
    host.intercept = (path, response) => path.includes(broken()) && answer(response);
    const [before, last] = (await streamIn(tab, "reset password", { upTo: stage })).slice(-2);
    expect(last).toEqual({ ...before, shortfall: { stage, code, message: expect.any(String) } });
    expect([last.stage, last.hits[0].id]).toEqual([STAGES[STAGES.indexOf(stage) - 1], "password.html"]);

    host.intercept = () => false;
    expect((await searchIn(tab, "reset password", { upTo: stage })).stage).toBe(stage);
    expect(problems).toEqual([]);
  });
});

test("a GPU that gives wrong numbers is passed over for WASM", async () => {
  const { tab, host } = await opened(HELP_SITE, 'undefined, { device: "webgpu" }');
  const graph = `/inkling/${manifestOf(HELP_SITE).indexes[0].meaning.embedder.graphs.webgpu.folder}/0.bin`;
  // Another operator with a name of the same length: the graph still runs.
  const wrong = Buffer.from(
    gunzipSync(readFileSync(join(HELP_SITE, graph)))
      .toString("latin1")
      .replaceAll("Softmax", "Sigmoid"),
    "latin1",
  );
  host.intercept = (path, response) => path === graph && response.end(gzipSync(wrong));
  const { stage, hits } = await searchIn(tab, "forgot login", { upTo: "model" });
  expect([stage, hits[0].id, await tab.evaluate(() => window.site.devices.model)]).toEqual([
    "model",
    "password.html",
    "wasm",
  ]);
  expect(host.requests).toContain("/inkling/webgpu-worker.js");
});

test("after a redeploy an open tab moves to the new build whole, and forgets the old blobs", async () => {
  const site = folderOf({ "a.html": page("A", "walnut") });
  await inkling("index", site, "--keyword-only");
  const { tab } = await opened(site);
  expect(idsOf(await searchIn(tab, "pecan"))).toEqual([]);

  await inkling(
    "index",
    folderOf({ "a.html": page("A", "pecan"), "b.html": page("B", "walnut") }, site),
    "--keyword-only",
  );
  expect(await searchIn(tab, "walnut")).toMatchObject({
    hits: [{ id: "b.html" }],
    shortfall: { code: "not-built" },
  });
  const [{ segments, realWords }] = manifestOf(site).indexes;
  await expect
    .poll(async () => [...new Set((await blobsIn(tab)).map((name) => name.replace(/\/\d+.bin/, "")))])
    .toEqual([segments[0].folder, realWords.folder].sort());
});

test("search works where IndexedDB is refused", async () => {
  const { tab, host, problems } = await visit(browser, HELP_SITE);
  const refusal = 'IDBFactory.prototype.open = () => { throw new DOMException("no", "SecurityError") };';
  host.intercept = prefixing(HELP_SITE, /search-worker/, refusal);
  await openSiteIn(tab);
  expect(idsOf(await searchIn(tab, "yeast"))[0]).toBe("bread.html");
  expect([await tab.evaluate(() => indexedDB.databases()), problems]).toEqual([[], []]);
});

test("on a cross-origin isolated page the embedder runs on threads, with the same results", async () => {
  const { tab, host, problems } = await visit(browser, HELP_SITE);
  host.intercept = (_, response) => {
    response.setHeader("cross-origin-opener-policy", "same-origin");
    response.setHeader("cross-origin-embedder-policy", "require-corp");
  };
  await tab.goto(new URL("/bread.html", tab.url()).href);
  await openSiteIn(tab);
  const { stage, hits } = await searchIn(tab, "forgot login", { upTo: "rerank" });
  expect([stage, hits[0].id, problems]).toEqual(["rerank", "password.html", []]);
  const names = tab.workers().map((worker) => worker.url());
  const cores = Math.min(4, await tab.evaluate("crossOriginIsolated && navigator.hardwareConcurrency"));
  // A thread is a worker too, and the reranker has a worker for each core.
  expect(names.filter((url) => url.endsWith("wasm-worker.js"))).toHaveLength(2 * cores);
});
