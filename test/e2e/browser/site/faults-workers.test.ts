/** Workers, models and memory. `site.test.ts` has a model worker that does not load, and a GPU that is wrong. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openSiteIn, visit } from "../../../support/browser.ts";
import { manifestOf } from "../../../support/cli.ts";
import { LONG_TIMERS, outcomeIn, prefixing, WATCH_WORKERS, workerOf } from "../../../support/faults.ts";
import { HELP_SITE } from "../../../support/sites.ts";
import { eventually, openWidget, sharedBrowser } from "../../../support/widget.ts";

const browser = await sharedBrowser("--enable-unsafe-webgpu");

const MODEL = { upTo: "model" };
const { embedder } = manifestOf(HELP_SITE).indexes[0].meaning;
const started = (tab, name) => tab.evaluate((name) => workers.filter((it) => it.name === name).length, name);

async function opened(intercept = () => false, args = "") {
  const visited = await visit(browser, HELP_SITE);
  visited.host.intercept = intercept;
  await visited.tab.evaluate(WATCH_WORKERS + LONG_TIMERS);
  await openSiteIn(visited.tab, args);
  return visited;
}

/** Makes the next message end the worker with an error. */
const dieAtNextMessage = (worker) =>
  worker.evaluate(() => {
    self.postMessage = () => reportError(new Error("killed"));
  });

/** Ends a worker as a browser that is short of memory does: without a word. */
const endSilently = (tab, name) =>
  tab.evaluate((name) => workers.findLast((it) => it.name === name).terminate(), name);

describe("the search worker", () => {
  test("that dies under a query is replaced and the query answered, even offline, but not over and over", async () => {
    const { tab, host } = await opened();
    await tab.clock.setFixedTime(Date.now());
    host.intercept = (path, response) => path.includes("inkling.json") && response.destroy();
    await dieAtNextMessage(workerOf(tab, "search"));
    expect(await outcomeIn(tab, "reset password")).toBe("instant password.html");
    await dieAtNextMessage(workerOf(tab, "search"));
    expect([await outcomeIn(tab, "reset password"), await started(tab, "search")]).toEqual([
      "worker-failed",
      2,
    ]);
    expect(await outcomeIn(tab, "reset password")).toBe("instant password.html");
  });

  test("that ends without a word is replaced, and one that only waits for the host is not", async () => {
    const { tab, host } = await opened();
    await endSilently(tab, "search");
    await tab.evaluate(() => {
      window.answer = site.search("yeast", { upTo: "keyword" });
    });
    await tab.evaluate(() => [expire(), expire()]);
    expect(await tab.evaluate(async () => (await answer).hits[0].id)).toBe("bread.html");

    const held = [];
    host.intercept = (path, response) => held.push(() => response.writeHead(307, { location: path }).end());
    const waiting = outcomeIn(tab, "reset password");
    await eventually(() => held.length).toBeGreaterThan(0);
    for (let beat = 0; beat < 3; beat++)
      await tab.evaluate(() => {
        expire();
        // Its answer comes after the sign of life.
        return site.fetchedBytes();
      });
    host.intercept = () => false;
    for (const release of held) release();
    expect([await waiting, await started(tab, "search")]).toEqual(["instant password.html", 2]);
  });

  test("stops a query that is superseded while it waits for the host", async () => {
    const requestsAfterRelease = async (isSuperseded) => {
      const held = [];
      const { tab, host } = await opened();
      host.intercept = (path, response) => held.push(() => response.writeHead(307, { location: path }).end());
      await tab.evaluate(() => {
        window.first = site.stream("pasword ", { upTo: "keyword" }).next();
      });
      await eventually(() => held.length).toBe(2);
      // The worker has had the abort by the time that it answers the later call.
      if (isSuperseded) await tab.evaluate(async () => [site.stream(""), await site.fetchedBytes()]);
      host.intercept = () => false;
      host.requests.length = 0;
      for (const release of held) release();
      await tab.evaluate(() => first);
      await eventually(() => tab.evaluate(() => site.fetchedBytes())).toBeGreaterThan(0);
      await tab.waitForTimeout(500);
      return host.requests.length - held.length;
    };
    expect([await requestsAfterRelease(true), (await requestsAfterRelease(false)) > 0]).toEqual([0, true]);
  });

  test("gives an error with the stack and the cause that it had there", async () => {
    const { tab, host } = await opened();
    host.intercept = (_, response) => response.destroy();
    const error = await tab.evaluate(() =>
      site.search("yeast").catch(({ code, stack, cause }) => ({ code, stack, cause: cause.name })),
    );
    expect(error).toEqual({
      code: "network",
      stack: expect.stringContaining("search-worker.js"),
      cause: "TypeError",
    });
  });

  test("that never starts ends in a message, and the button starts another", async () => {
    const { tab, host, box, titles } = await openWidget(browser, HELP_SITE);
    await tab.evaluate(LONG_TIMERS);
    const manifest = tab.waitForEvent("requestfinished", (request) => request.url().endsWith("inkling.json"));
    const { intercept } = host;
    host.intercept = prefixing(HELP_SITE, /search-worker/, "await new Promise(() => {})");
    await box.fill("yeast");
    await manifest;
    await tab.getByText("Searching…").waitFor();
    await eventually(async () => {
      await tab.evaluate(() => expire());
      return tab.locator("[part=state]").innerText();
    }).toContain("Search is not available.");
    host.intercept = intercept;
    await tab.getByRole("button", { name: "Try again" }).click();
    await eventually(async () => (await titles())[0]).toBe("Bread needs yeast");
  });
});

describe("a model's worker", () => {
  test("that dies is replaced within the query, and one that ends without a word by the next", async () => {
    const { tab } = await opened();
    expect(await outcomeIn(tab, "reset password", MODEL)).toBe("model password.html");
    await dieAtNextMessage(workerOf(tab, "wasm"));
    expect(await outcomeIn(tab, "reset password", MODEL)).toBe("model password.html");
    expect(await started(tab, "wasm")).toBe(2);

    await endSilently(tab, "wasm");
    await tab.evaluate(() => {
      workers.at(-1).postMessage = () => setTimeout(expire);
    });
    expect(await outcomeIn(tab, "reset password", MODEL)).toBe("instant password.html model-failed");
    expect(await outcomeIn(tab, "reset password", MODEL)).toBe("model password.html");
  });

  test("that dies at every start is left alone for a while after the third", async () => {
    const { tab, host } = await opened(prefixing(HELP_SITE, /wasm-worker/, 'throw new Error("no memory")'));
    await tab.clock.setFixedTime(Date.now());
    for (let query = 0; query < 6; query++)
      expect(await outcomeIn(tab, "reset password", MODEL)).toBe("instant password.html worker-failed");
    expect(await started(tab, "wasm")).toBe(3);
    host.intercept = () => false;
    await tab.clock.setFixedTime(Date.now() + 61_000);
    expect(await outcomeIn(tab, "reset password", MODEL)).toBe("model password.html");
  });
});

test("when the GPU is lost, the query goes on in WebAssembly", async () => {
  const keepDevice = `const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (...args) {
      return (self.device = await requestDevice.apply(this, args));
    };`;
  const { tab } = await opened(
    prefixing(HELP_SITE, /webgpu-worker/, keepDevice),
    'undefined, { device: "webgpu" }',
  );
  const state = async () => [
    await outcomeIn(tab, "reset password", MODEL),
    await tab.evaluate(() => site.devices.model),
  ];
  expect(await state()).toEqual(["model password.html", "webgpu"]);
  await workerOf(tab, "webgpu").evaluate(() => device.destroy());
  expect(await state()).toEqual(["model password.html", "wasm"]);
});

test("a model that gives wrong numbers on the last device is not used, nor loaded again", async () => {
  const path = `/inkling/${embedder.card.folder}/0.bin`;
  const card = JSON.parse(gunzipSync(readFileSync(join(HELP_SITE, path))));
  const other = gzipSync(JSON.stringify({ ...card, known: card.known.toReversed() }));
  const { tab } = await opened((requested, response) => requested === path && response.end(other));
  for (const _ of [1, 2])
    expect(await outcomeIn(tab, "reset password", MODEL)).toBe("instant password.html model-wrong");
  expect(await started(tab, "wasm")).toBe(1);
});

describe("a model's start", () => {
  const hanging = prefixing(HELP_SITE, /wasm-worker/, "await new Promise(() => {})");
  async function beginStart(tab) {
    const worker = tab.waitForEvent("worker", (worker) => worker.url().includes("wasm-worker"));
    await tab.evaluate(() => void site.load("model").catch(() => {}));
    await worker;
  }
  async function secondTab(tab, url) {
    const other = await tab.context().newPage();
    await other.goto(`${url}blank`);
    await other.evaluate(WATCH_WORKERS);
    await openSiteIn(other);
    return other;
  }

  test("that killed the tab is not repeated until a day has passed or the visitor asks", async () => {
    const { tab, host, url } = await opened(hanging);
    await beginStart(tab);
    // The note has reached the browser once another tab can read it.
    const other = await secondTab(tab, url);
    await eventually(() => other.evaluate(() => localStorage.length)).toBe(1);
    const crashed = tab.waitForEvent("crash");
    (await tab.context().newCDPSession(tab)).send("Page.crash").catch(() => {});
    await crashed;
    await eventually(() => other.evaluate(async () => (await navigator.locks.query()).held)).toEqual([]);
    await tab.close();
    host.intercept = () => false;
    expect(await outcomeIn(other, "reset password", MODEL)).toBe("instant password.html model-crashed");
    expect(await started(other, "wasm")).toBe(0);
    const note = await other.evaluate(() => localStorage.getItem("inkling:starting"));

    await other.clock.setFixedTime(Date.now() + 25 * 3_600_000);
    expect(await outcomeIn(other, "reset password", MODEL)).toBe("model password.html");
    await other.clock.setFixedTime(Date.now());

    await other.evaluate((note) => {
      localStorage.setItem("inkling:starting", note);
      localStorage.setItem("inkling:models", "1e9");
    }, note);
    await other.goto(`${url}ask.html`);
    await other.getByRole("combobox").fill("reset password");
    await eventually(() => other.locator("[part=state]").textContent()).toContain("not available");
    expect(await other.locator("[part=title]").first().textContent()).toBe("Reset your password");
    await other.getByRole("switch").uncheck();
    await other.getByRole("switch").check();
    await other.locator("[data-stage=model], [data-stage=rerank]").waitFor({ state: "attached" });
  });

  test("that is under way in another tab, or that the visitor left, is no crash", async () => {
    const { tab, host, url } = await opened(hanging);
    await beginStart(tab);
    const other = await secondTab(tab, url);
    await beginStart(other);
    await tab.reload();
    await other.reload();
    await openSiteIn(tab);
    await beginStart(tab);
    expect(host.requests.filter((path) => path.includes("wasm-worker")).length).toBe(3);
  });
});

test("over 5,000 different queries, the memory of the page and of the worker levels off", async () => {
  const { tab } = await visit(browser, HELP_SITE);
  await openSiteIn(tab);
  const devtools = await tab.context().newCDPSession(tab);
  const attached = new Promise((resolve) => devtools.once("Target.attachedToTarget", resolve));
  await devtools.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: false });
  const { sessionId } = await attached;
  const toWorker = (method) =>
    new Promise((resolve) => {
      devtools.once("Target.receivedMessageFromTarget", ({ message }) => resolve(JSON.parse(message).result));
      devtools.send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id: 1, method }) });
    });
  const bytesAfter = async (from, to) => {
    await tab.evaluate(
      async ([from, to]) => {
        const words = ["password", "bread", "printr", "netw", "archive", "invoice", "frozen"];
        // One signal for all, as an app might keep, and every other stream left for the next to end.
        window.signal ??= new AbortController().signal;
        for (let at = from; at < to; at++) {
          // The worker keeps up to a fixed number of words, so these are all known after the first round.
          const query = `${words[at % words.length]} w${(at % 1000).toString(36)}`;
          if (at % 2) await site.stream(query, { signal, limit: 3 }).next();
          else await site.search(query, { signal, limit: 3 });
        }
      },
      [from, to],
    );
    const sizes = [];
    for (const send of [(method) => devtools.send(method), toWorker]) {
      await send("HeapProfiler.collectGarbage");
      const { usedSize, backingStorageSize } = await send("Runtime.getHeapUsage");
      sizes.push(usedSize + backingStorageSize);
    }
    return sizes;
  };
  const [early, late] = [await bytesAfter(0, 2000), await bytesAfter(2000, 5000)];
  // Under 50 bytes a query.
  for (const at of [0, 1]) expect(late[at] - early[at]).toBeLessThan(150_000);
});
