/** Workers that are ended without an error, and connections that the browser drops. */
import { expect, test } from "vitest";
import { visit } from "../../../support/browser.ts";
import { LONG_TIMERS, prefixing, WATCH_WORKERS, workerOf } from "../../../support/faults.ts";
import { HELP_SITE } from "../../../support/sites.ts";
import { eventually, sharedBrowser } from "../../../support/widget.ts";

const browser = await sharedBrowser();

/** `inWorkers` runs first in each worker. The collection has the document `a`. */
async function opened(inWorkers = "") {
  const visited = await visit(browser, HELP_SITE);
  visited.host.intercept = prefixing(HELP_SITE, /-worker\.js/, inWorkers);
  await visited.tab.evaluate(`${LONG_TIMERS}${WATCH_WORKERS}
    import("/inkling/inkling.js").then(async ({ openCollection }) => {
      window.openNotes = () => openCollection("notes", { models: false });
      window.notes = await openNotes();
      window.found = async (word) => (await notes.search(word)).hits.map(({ id }) => id).sort();
      // So that no merge starts a worker of its own.
      const { setTimeout } = window;
      window.setTimeout = (run, ms) => ms > 1000 || setTimeout(run, ms);
      await notes.put({ id: "a", text: "walnut" });
    })`);
  return visited;
}

/** Starts `code` in the page, and gives the function that waits for its value or for the code of its error. */
async function begin(tab, code) {
  await tab.evaluate(`window.outcome = undefined;
    void (async () => { ${code} })().catch(({ code }) => code).then((value) => (outcome = [value]))`);
  return async () => {
    await eventually(() => tab.evaluate(() => outcome)).toBeDefined();
    return tab.evaluate(() => outcome[0]);
  };
}

const beat = (tab, times) => tab.evaluate(`for (let at = 0; at < ${times}; at++) expire()`);
const kill = (tab, name) =>
  tab.evaluate((name) => workers.findLast((each) => each.name === name).terminate(), name);

test("search, put and close each end after their worker was killed", async () => {
  const { tab, problems } = await opened();
  for (const [name, code, expected] of [
    ["reader", 'return found("walnut")', ["a"]],
    ["writer", 'await notes.put({ id: "b", text: "walnut" }); return found("walnut")', ["a", "b"]],
    [
      "writer",
      'notes.delete("a"); await notes.close(); notes = await openNotes(); return found("walnut")',
      ["b"],
    ],
  ]) {
    await kill(tab, name);
    const ending = await begin(tab, code);
    await beat(tab, 2);
    expect(await ending()).toEqual(expected);
  }
  expect(problems).toEqual([]);
});

test("a write that was stored just before its worker was killed is not stored again", async () => {
  const { tab } = await opened();
  for (const [write, stored] of [
    ['notes.put({ id: "a", text: "pecan" })', "pecan"],
    ['notes.delete("a")', undefined],
    ["notes.clear()", undefined],
  ]) {
    await tab.evaluate('notes.put({ id: "a", text: "walnut" })');
    await workerOf(tab, "writer").evaluate("self.postMessage = () => {}");
    const ending = await begin(tab, `await ${write}; return (await notes.get("a")).text`);
    await eventually(() => tab.evaluate(async () => (await notes.get("a"))?.text)).toBe(stored);
    await kill(tab, "writer");
    await tab.evaluate(
      'openNotes().then((other) => other.put({ id: "a", text: "later" }).then(() => other.close()))',
    );
    await beat(tab, 2);
    expect(await ending()).toBe("later");
  }
});

test("a write that always hangs its worker is given up whole, and close ends", async () => {
  const { tab } = await opened(`const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (key === "fatal") for (;;);
      return put.call(this, value, key);
    };`);
  await begin(
    tab,
    `const writing = notes.put([{ id: "a", text: "pecan" }, { id: "fatal", text: "" }]);
    await Promise.allSettled([writing, notes.close()]);
    return writing`,
  );
  await eventually(() => tab.evaluate(() => expire() ?? outcome)).toEqual(["worker-failed"]);
  expect(await tab.evaluate(async () => (await (await openNotes()).get("a")).text)).toBe("walnut");
});

test("close ends though an import waits for a stream that never does", async () => {
  const { tab } = await opened();
  const ending = await begin(tab, 'notes.import(new ReadableStream()); await notes.close(); return "ended"');
  await beat(tab, 1);
  expect(await tab.evaluate(() => outcome)).toBeUndefined();
  await tab.evaluate("{ const later = Date.now() + 301_000; Date.now = () => later; expire(); }");
  expect(await ending()).toBe("ended");
});

test("a worker that is indexing a long text is not taken for dead", async () => {
  const { tab, host } = await opened();
  const held = [];
  host.intercept = (path, response) => path === "/hold" && held.push(response);
  // Indexing ends by drawing the segment's name. This blocks the worker there.
  await workerOf(tab, "writer").evaluate(() => {
    const draw = crypto.getRandomValues.bind(crypto);
    crypto.getRandomValues = (array) => {
      const request = new XMLHttpRequest();
      request.open("GET", "/hold", false);
      request.send();
      return draw(array);
    };
  });
  const ending = await begin(
    tab,
    'await notes.put({ id: "b", text: "pecan ".repeat(2e5) }); return workers.length',
  );
  await eventually(() => held.length).toBe(1);
  await beat(tab, 4);
  held[0].end();
  expect(await ending()).toBe(2);
});

test("a dropped connection is made again, before a write or in the middle of one", async () => {
  const { tab, problems } = await opened(`const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) {
      self.connection = this;
      const made = transaction.apply(this, args);
      if (self.dropsInWrite && made.mode === "readwrite")
        made.objectStore("state").count().onsuccess = () => (made.abort(), this.close());
      return made;
    };`);
  const drop = async () => {
    for (const name of ["reader", "writer"]) await workerOf(tab, name).evaluate("connection.close()");
  };
  await drop();
  expect(await tab.evaluate(() => found("walnut"))).toEqual(["a"]);
  await tab.evaluate(() => notes.put({ id: "b", text: "walnut" }));
  await drop();
  await tab.evaluate(() => notes.put({ id: "c", text: "walnut" }));
  await workerOf(tab, "writer").evaluate("self.dropsInWrite = true");
  await tab.evaluate(() => notes.put({ id: "d", text: "walnut" }));
  expect([await tab.evaluate(() => found("walnut")), problems]).toEqual([["a", "b", "c", "d"], []]);
});

test("a collection whose storage the browser has cleared says so, and is not made anew", async () => {
  const { tab, url } = await opened();
  const devtools = await tab.context().newCDPSession(tab);
  await devtools.send("Storage.clearDataForOrigin", { origin: new URL(url).origin, storageTypes: "all" });
  for (const code of ['found("walnut")', 'notes.put({ id: "b", text: "" })'])
    expect(await (await begin(tab, `return ${code}`))()).toBe("closed");
  expect(await tab.evaluate(() => indexedDB.databases())).toEqual([]);
});
