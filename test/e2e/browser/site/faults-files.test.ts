/** Hosts and storage that misbehave. `site.test.ts` has a failing file for each later stage, and a plain redeploy. */
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { afterAll, describe, expect, test } from "vitest";
import { openSiteIn, searchIn, visit } from "../../../support/browser.ts";
import { launchChromium } from "../../../support/chromium.ts";
import { folderOf, idsOf, manifestOf } from "../../../support/cli.ts";
import {
  LONG_TIMERS,
  outcomeIn,
  prefixing,
  storedBlobs,
  WATCH_WORKERS,
  workerOf,
} from "../../../support/faults.ts";
import { HELP_SITE, page } from "../../../support/sites.ts";
import { eventually, hostPage, keywordSite, openWidget } from "../../../support/widget.ts";

/** Any name but loopback's own makes a page insecure. */
const browser = await launchChromium(
  "--host-resolver-rules=MAP plain.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--no-proxy-server",
);
afterAll(() => browser.close());

const FOR_EVER = { "cache-control": "max-age=31536000, immutable" };
const KEYWORD = { upTo: "keyword" };
const isBlob = (path) => path.endsWith(".bin");
const bytesOf = (path) => readFileSync(join(HELP_SITE, path));
const homePage = (response) =>
  response.writeHead(200, { ...FOR_EVER, "content-type": "text/html" }).end("<!doctype html>Welcome");
const [walnut, pecan] = await Promise.all([
  keywordSite({ "a.html": page("A", "walnut") }),
  keywordSite({ "b.html": page("B", "pecan") }),
]);

describe("a bad blob", () => {
  const ANSWERS = {
    missing: ["blob-missing", (_, response) => response.writeHead(404, FOR_EVER).end()],
    empty: ["blob-corrupt", (_, response) => response.writeHead(200, FOR_EVER).end()],
    "cut short on the host": [
      "blob-corrupt",
      (bytes, response) => response.writeHead(200, FOR_EVER).end(bytes.subarray(0, -5)),
    ],
    "cut short on the line": [
      "network",
      (bytes, response) =>
        response
          .writeHead(200, { ...FOR_EVER, "content-length": bytes.length })
          .write(bytes.subarray(0, 12), () => response.destroy()) || true,
    ],
    "changed in one bit": [
      "blob-corrupt",
      (bytes, response) => {
        bytes[(bytes.length + 2) >> 1] ^= 1;
        return response.writeHead(200, FOR_EVER).end(bytes);
      },
    ],
    "an HTML page": ["blob-corrupt", (_, response) => homePage(response)],
  };

  test.each(Object.keys(ANSWERS))(
    "that is %s is named, costs no more than its stage, is not kept, and is fetched again",
    async (kind) => {
      const [code, answer] = ANSWERS[kind];
      const { tab, host, problems } = await visit(browser, HELP_SITE);
      await tab.evaluate(WATCH_WORKERS);
      await openSiteIn(tab);
      const breaking = (folder) => (path, response) =>
        isBlob(path) && path.includes(folder) && answer(bytesOf(path), response);

      host.intercept = breaking("/data/");
      expect(await outcomeIn(tab, "yeast dough")).toBe(code);
      expect(await storedBlobs(tab)).toEqual({ "/inkling/": [] });
      host.intercept = () => false;
      // A bad answer to the first query may still be on its way.
      await eventually(() => outcomeIn(tab, "yeast dough", KEYWORD)).toBe("keyword bread.html");
      host.intercept = breaking(manifestOf(HELP_SITE).indexes[0].meaning.folder);
      expect(await outcomeIn(tab, "wireless network")).toBe(`keyword wifi.html ${code}`);
      host.intercept = () => false;
      expect(await outcomeIn(tab, "wireless network")).toBe("instant wifi.html");
      // Looking for a redeploy has started no other worker.
      expect([await tab.evaluate(() => workers.length), problems]).toEqual([1, []]);
    },
  );

  test("that stalls is given up, and holds up no earlier stage", async () => {
    const { tab, host } = await visit(browser, HELP_SITE);
    host.intercept = prefixing(HELP_SITE, /search-worker/, LONG_TIMERS);
    await openSiteIn(tab);
    const { folder } = manifestOf(HELP_SITE).indexes[0].meaning;
    host.intercept = (path, response) =>
      path.includes(folder) && (response.write(bytesOf(path).subarray(0, 12)) || true);
    await tab.evaluate(() => {
      window.seen = [];
      (async () => {
        for await (const { stage, hits, shortfall } of site.stream("yeast dough"))
          seen.push([stage, hits[0].id, shortfall?.message]);
      })();
    });
    await eventually(() => tab.evaluate(() => seen)).toEqual([["keyword", "bread.html", undefined]]);
    await eventually(async () => {
      await workerOf(tab, "search").evaluate(() => expire());
      return tab.evaluate(() => seen[1]);
    }).toEqual(["keyword", "bread.html", expect.stringContaining("the host stopped answering")]);

    host.intercept = () => false;
    await eventually(() => outcomeIn(tab, "yeast dough")).toBe("instant bread.html");
  });

  test("of text costs only its pages, and the widget says that some are missing", async () => {
    const site = await keywordSite(
      Object.fromEntries(
        ["A", "B"].map((name) => [
          `${name}.html`,
          page(
            name,
            `<p>Lanterns.</p>${`<h2>More</h2><p>${"Filler text. ".repeat(50)}</p>`.repeat(40)}`.replace(
              /Filler/g,
              `Filler${name}`,
            ),
          ),
        ]),
      ),
    );
    const [{ folder, text }] = manifestOf(site).indexes[0].segments;
    const { tab, host, search, titles } = await openWidget(browser, site);
    host.intercept = (path, response) => path.endsWith(`${folder}/${text.first}.bin`) && homePage(response);
    await search("lanterns");
    expect([await titles(), await tab.locator("[part=state], [part=count]").allTextContents()]).toEqual([
      ["B"],
      ["Some results may be missing. Try again", "1+ results"],
    ]);
    host.intercept = () => false;
    await search("lantern");
    expect([(await titles()).sort(), await tab.locator("[part=count]").innerText()]).toEqual([
      ["A", "B"],
      "2 results",
    ]);
  });

  test("in IndexedDB is replaced from the host", async () => {
    const { tab, host } = await visit(browser, HELP_SITE);
    await openSiteIn(tab);
    const results = await searchIn(tab, "yeast");
    const fetched = host.requests.filter(isBlob).length;
    await eventually(async () => (await storedBlobs(tab))["/inkling/"].length).toBe(fetched);
    await tab.evaluate(
      async (names) => {
        const opening = indexedDB.open((await indexedDB.databases())[0].name);
        await new Promise((resolve) => opening.addEventListener("success", resolve));
        const transaction = opening.result.transaction("blobs", "readwrite");
        for (const name of names) transaction.objectStore("blobs").put(Uint8Array.of(31, 139, 8), name);
        await new Promise((resolve) => transaction.addEventListener("complete", resolve));
      },
      (await storedBlobs(tab))["/inkling/"],
    );
    await (await tab.context().newCDPSession(tab)).send("Network.clearBrowserCache");
    await tab.reload();
    host.requests.length = 0;
    await openSiteIn(tab);
    expect(await searchIn(tab, "yeast")).toEqual(results);
    expect([results.hits[0].id, host.requests.filter(isBlob).length]).toEqual(["bread.html", fetched]);
  });
});

test.each([
  ["gzip", gzipSync],
  ["br", brotliCompressSync],
])("a host may add its own %s to the blobs", async (encoding, compress) => {
  const { tab, host } = await visit(browser, HELP_SITE);
  host.intercept = (path, response) =>
    isBlob(path) && response.writeHead(200, { "content-encoding": encoding }).end(compress(bytesOf(path)));
  await openSiteIn(tab);
  expect(await outcomeIn(tab, "reset password")).toBe("instant password.html");
});

test.each(["search-worker.js", "widget-panel.js", "inkling.json"])(
  "an HTML page in the place of %s is explained, and does not outlive the host's fault",
  async (name) => {
    const { tab, host, box, titles } = await openWidget(browser, HELP_SITE);
    const { intercept } = host;
    host.intercept = (path, response) => path.includes(name) && homePage(response);
    await box.fill("yeast");
    await tab.getByText("Search is not available").first().waitFor();
    host.intercept = intercept;
    await eventually(async () => {
      await box.fill("dough");
      return (await titles())[0];
    }).toBe("Bread needs yeast");
  },
);

describe("under cache headers that never expire", () => {
  /** Serves whichever folder is `deployed`. */
  async function deployment(deployed) {
    const visited = await visit(browser, deployed);
    const state = { deployed, edit: (_, bytes) => bytes };
    visited.host.intercept = (path, response) => {
      const name = path.replace(/\?.*/, "");
      const type = { js: "text/javascript", html: "text/html" }[name.split(".").pop()] ?? "text/plain";
      try {
        const bytes = name === "/host.html" ? hostPage({}) : readFileSync(join(state.deployed, name));
        return response.writeHead(200, { ...FOR_EVER, "content-type": type }).end(state.edit(path, bytes));
      } catch {
        return response.writeHead(404, FOR_EVER).end();
      }
    };
    return { ...visited, state };
  }
  const found = async (tab) => [
    idsOf(await searchIn(tab, "walnut", KEYWORD)),
    idsOf(await searchIn(tab, "pecan", KEYWORD)),
  ];

  test("a new page has the new build, a tab left open has one build or the other, and the old blobs go", async () => {
    const { tab, url, state } = await deployment(walnut);
    await openSiteIn(tab);
    expect(await found(tab)).toEqual([["a.html"], []]);
    const strangers = async () =>
      (await storedBlobs(tab))["/inkling/"].filter(
        (name) => !(name.replace(/\/\d+\.bin/, "") in manifestOf(pecan).folders),
      );
    await eventually(strangers).not.toEqual([]);
    state.deployed = pecan;
    const other = await tab.context().newPage();
    await other.goto(`${url}blank`);
    await openSiteIn(other);
    expect(await found(other)).toEqual([[], ["b.html"]]);
    expect(await found(tab)).toEqual([["a.html"], []]);
    await eventually(strangers).toEqual([]);
  });

  test("a CDN that still has the old manifest, but not its blobs, is got past", async () => {
    const { tab, host, state } = await deployment(pecan);
    state.edit = (path, bytes) => (path.endsWith(".json") ? JSON.stringify(manifestOf(walnut)) : bytes);
    await openSiteIn(tab);
    expect(await found(tab)).toEqual([[], ["b.html"]]);
    expect(host.requests.join()).toContain(manifestOf(walnut).indexes[0].segments[0].folder);
  });

  test("scripts that are too old for the index say so, and the next page has the new ones", async () => {
    const { tab, url, host, state } = await deployment(walnut);
    const search = async () => {
      await tab.goto(`${url}host.html`);
      await tab.getByRole("combobox").fill("walnut");
    };
    await search();
    await tab.getByRole("option").waitFor();
    state.edit = (path, bytes) => {
      if (path.endsWith(".js")) return `${bytes};globalThis.isNew = true;`;
      return path.endsWith(".json") ? JSON.stringify({ ...manifestOf(walnut), inkling: 99 }) : bytes;
    };
    host.requests.length = 0;
    await search();
    await tab.getByRole("button", { name: "Try again" }).waitFor();
    await eventually(() => host.requests).toEqual(
      expect.arrayContaining(
        ["widget", "widget-panel", "search-worker"].map((name) => `/inkling/${name}.js`),
      ),
    );
    await eventually(async () => {
      await tab.goto(`${url}host.html`);
      return tab.evaluate(() => globalThis.isNew);
    }).toBe(true);
  });
});

describe("storage", () => {
  const count = async (tab) => (await storedBlobs(tab))["/inkling/"]?.length ?? 0;

  test("that is full costs no result, and is used again once there is room", async () => {
    const { tab, url, problems } = await visit(browser, HELP_SITE);
    const devtools = await tab.context().newCDPSession(tab);
    const origin = new URL(url).origin;
    await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    await openSiteIn(tab);
    expect(await outcomeIn(tab, "reset password")).toBe("instant password.html");
    expect(await count(tab)).toBe(0);
    await devtools.send("Storage.overrideQuotaForOrigin", { origin });
    await tab.reload();
    await openSiteIn(tab);
    await searchIn(tab, "reset password");
    await eventually(() => count(tab)).toBeGreaterThan(0);
    expect(problems).toEqual([]);
  });

  test("that is evicted under an open page costs no result, and fills again", async () => {
    const { tab, url, problems } = await visit(browser, HELP_SITE);
    await openSiteIn(tab);
    await searchIn(tab, "yeast", KEYWORD);
    await eventually(() => count(tab)).toBeGreaterThan(0);
    const devtools = await tab.context().newCDPSession(tab);
    await devtools.send("Storage.clearDataForOrigin", { origin: new URL(url).origin, storageTypes: "all" });
    expect(await outcomeIn(tab, "reset password")).toBe("instant password.html");
    await eventually(() => count(tab)).toBeGreaterThan(0);
    expect(problems).toEqual([]);
  });

  test("that never opens is not waited for", async () => {
    const { tab, host } = await visit(browser, HELP_SITE);
    const never =
      "IDBFactory.prototype.open = () => Object.setPrototypeOf(new EventTarget(), IDBOpenDBRequest.prototype);";
    host.intercept = prefixing(HELP_SITE, /search-worker/, never);
    await openSiteIn(tab);
    expect([await outcomeIn(tab, "reset password"), await storedBlobs(tab)]).toEqual([
      "instant password.html",
      {},
    ]);
  });

  test("of two sites on one origin is kept apart, and cleaning up one leaves the other", async () => {
    const root = folderOf();
    cpSync(walnut, join(root, "one"), { recursive: true });
    cpSync(pecan, join(root, "two"), { recursive: true });
    const { tab, host } = await visit(browser, root);
    const ask = async (name) => {
      await openSiteIn(tab, "", `/${name}/inkling/inkling.js`);
      return idsOf(await searchIn(tab, "walnut pecan"));
    };
    expect([await ask("one"), await ask("two"), await ask("one")]).toEqual([
      ["a.html"],
      ["b.html"],
      ["a.html"],
    ]);
    const stored = async () =>
      Object.entries(await storedBlobs(tab)).flatMap(([bundle, names]) => names.map((name) => bundle + name));
    await eventually(async () => (await stored()).sort()).toEqual(
      [...new Set(host.requests.filter(isBlob))].sort(),
    );
  });

  test("of a shared models folder serves every bundle from one download, for as long as any needs it", async () => {
    const { tab, host } = await visit(browser, HELP_SITE);
    const manifest = { ...manifestOf(HELP_SITE), sharedModels: "/inkling/models/" };
    const without = { ...manifestOf(walnut), sharedModels: manifest.sharedModels };
    const manifests = { one: manifest, two: manifest };
    const { card } = manifest.indexes[0].meaning.embedder;
    host.intercept = (path, response) => {
      const [, bundle] = /^\/(\w+)\/inkling.json/.exec(path) ?? [];
      if (bundle) return response.end(JSON.stringify(manifests[bundle]));
      return path.includes("/models/") && !path.includes(card.folder) && response.writeHead(503).end();
    };
    const shared = async () => (await storedBlobs(tab))["/inkling/models/"];
    await openSiteIn(tab, '"/two/"');
    await openSiteIn(tab, '"/one/"');
    await tab.evaluate(() => site.load("model").catch(() => {}));
    await eventually(shared).toHaveLength(card.parts);
    await (await tab.context().newCDPSession(tab)).send("Network.clearBrowserCache");
    await openSiteIn(tab, '"/two/"');
    const loaded = await tab.evaluate(async () => {
      let bytes = 0;
      await site.load("model", { onProgress: ({ loadedBytes }) => (bytes = loadedBytes) }).catch(() => {});
      return bytes;
    });
    const downloads = host.requests.filter((path) => path.includes(card.folder));
    expect([loaded, downloads.length]).toEqual([card.bytes, card.parts]);

    manifests.one = without;
    await openSiteIn(tab, '"/one/"');
    await openSiteIn(tab, '"/two/"');
    expect(await shared()).toHaveLength(card.parts);
    manifests.two = without;
    await openSiteIn(tab, '"/two/"');
    await eventually(shared).toEqual([]);
  });
});

test("on a plain-HTTP page, the widget reaches every stage and a collection works", async () => {
  const { tab, url, search, titles } = await openWidget(browser, HELP_SITE, { attributes: 'models="on"' });
  const errors = [];
  tab.on("pageerror", (error) => errors.push(error.message));
  await tab.goto(`${url.replace("127.0.0.1", "plain.test")}host.html`);
  expect(await tab.evaluate(() => isSecureContext)).toBe(false);
  await search("reset password", "rerank");
  expect((await titles())[0]).toBe("Reset your password");
  const ids = await tab.evaluate(`import("/inkling/inkling.js").then(async ({ openCollection }) => {
    const notes = await openCollection("notes", { models: false });
    await notes.put([{ id: "a", text: "walnut" }, { id: "b", text: "pecan" }]);
    return (await notes.search("pecan")).hits.map(({ id }) => id);
  })`);
  expect([ids, errors]).toEqual([["b"], []]);
});
