import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { NO_OTHER_HOSTS, visit } from "../../../support/browser.ts";
import { launchChromium } from "../../../support/chromium.ts";
import { contentsOf, folderOf, idsOf, inkling, manifestOf, search } from "../../../support/cli.ts";
import { prefixing } from "../../../support/faults.ts";
import { HELP_SITE, page } from "../../../support/sites.ts";

const browser = await launchChromium(NO_OTHER_HOSTS, "--enable-unsafe-webgpu");
afterAll(() => browser.close());

const APP = folderOf();
await inkling("models", join(APP, "inkling"));

const NOTES = [
  { id: "hang", title: "Application not responding", text: "When a program hangs, force it to quit." },
  { id: "bread", title: "Bread needs yeast", text: "Knead the dough and let it rise." },
  { id: "key", title: "Reset your password", text: "Choose a new one. The logic is simple." },
];

/** Gives the page `openCollection`, some helpers, and `notes`, opened with the options in `source`. */
function open(tab, options = "{ models: false }") {
  return tab.evaluate(`import("/inkling/inkling.js").then(async ({ openCollection }) => {
    window.openCollection = openCollection;
    window.hitIds = ({ hits }) => hits.map(({ id }) => id);
    window.failure = (promise) => promise.then(() => "none", ({ code, message }) => code + ": " + message);
    window.result = (request) => new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    window.many = (count) => Array.from({ length: count }, (_, at) => ({ id: "n" + at, text: "Note number " + at + " about lanterns. ".repeat(8) }));
    // Counts letters, and keeps what it was asked.
    window.asked = [];
    window.letters = (id = "letters") => ({ id, async embed(texts, role) {
      if (role === "passage") asked.push(...texts);
      return texts.map((text) => Array.from("abcdefghijklmnopqrstuvwxyz", (letter) => text.split(letter).length - 1));
    } });
    window.notes = await openCollection("notes", ${options});
  })`);
}

async function opened(options, folder = APP) {
  const session = await visit(browser, folder);
  await open(session.tab, options);
  return session;
}

async function secondTab({ tab, url }, options) {
  const other = await tab.context().newPage();
  await other.goto(`${url}blank`);
  await open(other, options);
  return other;
}

/** Everything in the collection's database, as text. */
const storedText = (tab) =>
  tab.evaluate(async () => {
    const database = await result(indexedDB.open("inkling-collection:notes"));
    const stores = [...database.objectStoreNames].map((name) =>
      result(database.transaction(name).objectStore(name).getAll()),
    );
    const values = (await Promise.all(stores)).flat();
    database.close();
    return values
      .map((value) => (value instanceof Uint8Array ? new TextDecoder().decode(value) : JSON.stringify(value)))
      .join();
  });

describe("documents", () => {
  test("what is put comes back as it was, after a reload too, and is searchable at once", async () => {
    const { tab, problems } = await opened();
    const note = {
      id: "a",
      title: "T",
      text: "# Lamps\r\n**Lanterns** \ud800",
      format: "markdown",
      language: "en",
      url: "/a",
      revision: "r1",
    };
    const metadata = { tags: ["x"], day: new Date(5), done: false };
    const { hits } = await tab.evaluate(
      (note) => notes.put([note, { id: "b", text: "" }]).then(() => notes.search("lantern")),
      { ...note, metadata },
    );
    expect(hits).toMatchObject([{ id: "a", url: "/a", metadata, matches: [[11, 19]] }]);
    await tab.reload();
    await open(tab);
    expect(await tab.evaluate(() => notes.get("a"))).toEqual({ ...note, metadata });
    expect(
      await tab.evaluate(() => Promise.all([notes.get("c"), notes.count(), notes.list({ offset: 1 })])),
    ).toEqual([undefined, 2, [{ id: "b", revision: 1 }]]);
    expect(problems).toEqual([]);
  });

  test("writes take effect in the order of their calls, and each fires an event", async () => {
    const { tab } = await opened();
    const outcome = await tab.evaluate(async () => {
      const events = [];
      notes.on("change", (event) => events.push(event));
      const draft = { id: "a", text: "walnut" };
      notes.put([draft, { id: "b", text: "walnut" }]);
      notes.put([
        { id: "b", text: "lost" },
        { id: "b", text: "pecan" },
      ]);
      draft.text = "changed too late";
      await notes.delete(["c"]);
      const found = [
        hitIds(await notes.search("walnut")),
        hitIds(await notes.search("pecan")),
        (await notes.list()).map(({ revision }) => revision),
      ];
      await Promise.all([notes.delete("a"), notes.clear()]);
      return { found, events, left: await notes.count() };
    });
    const event = (fields) => ({ put: [], deleted: [], cleared: false, ...fields });
    expect(outcome).toEqual({
      found: [["a"], ["b"], [1, 2]],
      events: [
        event({ put: ["a", "b"] }),
        event({ put: ["b"] }),
        event({ deleted: ["a"] }),
        event({ cleared: true }),
      ],
      left: 0,
    });
  });

  test("a default revision rises through get and put, and through an import, and the app's own is kept", async () => {
    const { tab } = await opened();
    const [rising, own] = await tab.evaluate(async () => {
      const [rising, own] = [[], []];
      const note = async (collection) => {
        rising.push((await collection.get("a")).revision);
        own.push((await collection.get("own")).revision);
      };
      const edit = async (collection) => {
        for (const id of ["a", "own"]) await collection.put({ ...(await collection.get(id)), text: "more" });
        await note(collection);
      };
      await notes.put([
        { id: "a", text: "" },
        { id: "own", text: "", revision: 1 },
      ]);
      await note(notes);
      await edit(notes);
      const older = await new Response(notes.export()).blob();
      await edit(notes);
      await notes.clear();
      await notes.import(older);
      await note(notes);
      const copy = await openCollection("copy", { models: false });
      await copy.import(notes.export());
      await edit(copy);
      return [rising, own];
    });
    expect([rising, own]).toEqual([[...new Set(rising)].sort((a, b) => a - b), [1, 1, 1, 1, 1]]);
  });

  test("one bad document stops its whole batch, and is named", async () => {
    const { tab } = await opened();
    const bad = [
      { id: 1 },
      { text: 5 },
      { tags: [] },
      { metadata: { a: { b: 1 } } },
      { format: "html", text: "<div>".repeat(2000) },
    ];
    const messages = await tab.evaluate(
      (bad) =>
        Promise.all(
          bad.map((fields) =>
            failure(
              notes.put([
                { id: "good", text: "x" },
                { id: "b", text: "", ...fields },
              ]),
            ),
          ),
        ),
      bad,
    );
    expect(messages).toEqual(
      [
        /id must be a string/,
        /text of "b"/,
        /"tags" of "b".*metadata/,
        /metadata of "b".a/,
        /"b" cannot be read.*nest/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(await tab.evaluate(() => notes.count())).toBe(0);
  });

  test("a filter holds in both lists before they are cut, and facets and sorting cover every match", async () => {
    const { tab } = await opened("{ embedder: letters() }");
    const outcome = await tab.evaluate(async () => {
      await notes.put(
        many(300).map((note, at) => ({
          ...note,
          metadata: { at, kind: at % 100 === 99 ? "rare" : "usual" },
        })),
      );
      await notes.embedded();
      const filter = { kind: "rare" };
      const sorted = await notes.search("lanterns", {
        sort: { by: "at", order: "descending" },
        facets: ["kind"],
        limit: 2,
      });
      return [
        hitIds(
          await notes.search("lanterns", { filter, candidates: 3, limit: 5, retrievers: ["keyword"] }),
        ).sort(),
        hitIds(
          await notes.search("lanterns", { filter, candidates: 3, limit: 5, retrievers: ["meaning"] }),
        ).sort(),
        hitIds(sorted),
        sorted.facets,
        await notes.count(filter),
        (await notes.list({ filter, sort: { by: "at" }, limit: 2 })).map(({ id }) => id),
      ];
    });
    const rare = ["n199", "n299", "n99"];
    const kind = [
      { value: "usual", count: 297 },
      { value: "rare", count: 3 },
    ];
    expect(outcome).toEqual([rare, rare, ["n299", "n298"], { kind }, 3, ["n99", "n199"]]);
  });

  test("each document is read in its own language, and a new default language rebuilds the index", async () => {
    const { tab } = await opened();
    const found = (query) => tab.evaluate(async (query) => hitIds(await notes.search(query)).sort(), query);
    await tab.evaluate(() =>
      notes.put([
        { id: "de", language: "de-AT", text: "Kinos" },
        { id: "any", text: "Kinos running" },
      ]),
    );
    expect([await found("kinos "), await found("kino "), await found("runs ")]).toEqual([
      ["any", "de"],
      ["any"],
      ["any"],
    ]);
    await open(tab, '{ models: false, language: "de" }');
    expect([await found("running "), await found("runs ")]).toEqual([["any"], []]);
  });

  test("context joins neighbouring chunks, and similar works by keyword alone", async () => {
    const { tab } = await opened();
    const text = Array.from({ length: 60 }, (_, at) => `Lantern number ${at} is lit at dusk.`).join(" ");
    await tab.evaluate(
      (text) =>
        notes.put([
          { id: "a", text },
          { id: "b", text: "The fuse is lit at dusk." },
          { id: "c", text: "Bread." },
        ]),
      text,
    );
    const { passages } = await tab.evaluate(() => notes.context("lantern"));
    expect(passages.map((passage) => passage.text.replaceAll("\n", " "))).toEqual([text]);
    expect(await tab.evaluate(async () => hitIds({ hits: await notes.similar("b") }))).toEqual(["a"]);
  });
});

describe("vectors", () => {
  test.each(["wasm", "webgpu"])(
    "on %s, they follow in the background and bring search by meaning",
    async (device) => {
      const { tab, host, problems } = await opened(`{ device: "${device}" }`);
      const outcome = await tab.evaluate(async (documents) => {
        const events = {};
        for (const type of ["progress", "download"])
          notes.on(type, (detail) => Object.assign(events, { [type]: detail }));
        await notes.put(documents);
        const early = await notes.search("dough");
        await notes.embedded();
        return {
          early,
          events,
          late: await notes.search("my screen is frozen"),
          login: await notes.search("forgot login"),
        };
      }, NOTES);
      expect(outcome.early).toMatchObject({
        stage: "keyword",
        unembedded: 3,
        shortfall: { code: "model-loading" },
        hits: [{ id: "bread" }],
      });
      expect(outcome.late).toMatchObject({ stage: "model", unembedded: 0 });
      expect([outcome.late.hits[0].id, outcome.login.hits[0].id, outcome.login.mendedQuery]).toEqual([
        "hang",
        "key",
        undefined,
      ]);
      expect(outcome.events.progress).toEqual({ embedded: 3, total: 3 });
      expect(outcome.events.download.totalBytes).toBeGreaterThan(0);
      expect(outcome.events.download.loadedBytes).toBe(outcome.events.download.totalBytes);
      expect(new Set(host.requests.filter((path) => /(wasm|webgpu)-worker/.test(path)))).toEqual(
        new Set([`/inkling/${device}-worker.js`]),
      );
      expect(problems).toEqual([]);
    },
  );

  test("the models of a site's bundle serve too, and are kept for when its server cannot be reached", async () => {
    const { tab, host } = await opened("{}", HELP_SITE);
    await tab.evaluate(
      (documents) => notes.put(documents).then(() => Promise.all([notes.embedded(), notes.load()])),
      NOTES,
    );
    await (await tab.context().newCDPSession(tab)).send("Network.clearBrowserCache");
    host.intercept = (path, response) => !path.endsWith(".js") && response.destroy();
    await tab.reload();
    await open(tab, "{}");
    const { stage, hits } = await tab.evaluate(() => notes.search("forgot login", { upTo: "rerank" }));
    expect([stage, hits[0].id]).toEqual(["rerank", "key"]);
  });

  test("without models it searches by keyword and says so", async () => {
    const { tab } = await opened('{ models: "/nowhere/" }');
    await tab.evaluate((documents) => notes.put(documents), NOTES);
    expect(await tab.evaluate(() => failure(notes.embedded()))).toMatch(/^no-models.*inkling models/);
    for (const upTo of [undefined, "rerank"]) {
      expect(await tab.evaluate((upTo) => notes.search("dough", { upTo }), upTo)).toMatchObject({
        stage: "keyword",
        shortfall: { stage: "model", code: "no-models" },
        hits: [{ id: "bread" }],
      });
    }
  });

  test("with models: false, even the first search says that there are none", async () => {
    const { tab } = await opened();
    expect((await tab.evaluate(() => notes.search("dough"))).shortfall.code).toBe("no-models");
  });

  test("a reload in mid-embedding goes on from where it was, and queries are answered meanwhile", async () => {
    const { tab } = await opened("{}");
    const before = await tab.evaluate(async () => {
      await notes.put(many(400));
      await new Promise((resolve) => notes.on("progress", ({ embedded }) => embedded > 40 && resolve()));
      return notes.search("lamp", { upTo: "model" });
    });
    expect(before).toMatchObject({ stage: "model", hits: { length: 10 } });
    expect(before.unembedded).toBeGreaterThan(0);
    await tab.reload();
    await open(tab, "{}");
    expect((await tab.evaluate(() => notes.status())).unembedded).toBeLessThanOrEqual(before.unembedded);
    // Nothing asks for it to go on.
    await tab.evaluate(
      () => new Promise((resolve) => notes.on("progress", ({ embedded }) => embedded === 400 && resolve())),
    );
  });

  test("unchanged text is embedded once, through edits, merges and reopening, until the model changes", async () => {
    const { tab } = await opened("{ embedder: letters() }");
    const counts = await tab.evaluate(async () => {
      const counts = [];
      const settle = async () => {
        await Promise.all([notes.compact(), notes.embedded()]);
        counts.push(asked.splice(0).length);
      };
      const note = (last) => ({
        id: "a",
        format: "markdown",
        text: `## One\nfirst\n## Two\nsecond\n## Three\n${last}`,
      });
      for (const document of [note("third"), ...many(20)]) await notes.put(document);
      await settle();
      await notes.put([note("changed"), { ...many(1)[0], metadata: { starred: true } }]);
      await settle();
      for (const id of ["letters", "other letters"]) {
        await notes.close();
        window.notes = await openCollection("notes", { embedder: letters(id) });
        await settle();
      }
      return counts;
    });
    expect(counts).toEqual([23, 1, 0, 23]);
  });

  test("a caller's embedder that refuses a passage, breaks or hangs costs nothing else", async () => {
    const { tab } = await opened();
    const outcome = await tab.evaluate(async () => {
      const reopen = async (id, embed) => {
        await notes.close();
        window.notes = await openCollection("notes", { embedder: { id, embed } });
      };
      const attempt = async () => [await failure(notes.embedded()), (await notes.status()).unembedded];
      const refuse = () => Promise.reject(new Error("refused"));
      await notes.put([{ id: "bad", text: "poison" }, ...many(40)]);
      await new Promise((resolve) => reopen("a", () => new Promise(() => resolve())));
      await reopen("a", (texts) => (texts.join().includes("poison") ? refuse() : letters().embed(texts)));
      const first = await attempt();
      await reopen("b", refuse);
      return [first, await attempt()];
    });
    expect(outcome).toEqual([1, 2].map(() => [expect.stringContaining("refused"), 1]));
  });

  test("a caller's reranker runs without models, and options may be reactive proxies", async () => {
    const { tab } = await opened();
    const outcome = await tab.evaluate(async () => {
      await notes.put(many(3).map((note) => ({ ...note, metadata: { tags: new Proxy(["x"], {}) } })));
      const reranker = {
        score: async (_, passages) => passages.map((passage) => Number(passage.includes("number 2"))),
      };
      const options = {
        reranker,
        rerankOrder: "replace",
        filter: new Proxy({ tags: new Proxy(["x"], {}) }, {}),
      };
      return Promise.all([undefined, "rerank"].map((upTo) => notes.search("lanterns", { ...options, upTo })));
    });
    for (const { stage, shortfall, hits } of outcome)
      expect([stage, shortfall.stage, hits[0].id]).toEqual(["rerank", "model", "n2"]);
  });

  test("a new document is not outranked for having no vector yet", async () => {
    const { tab } = await opened("{ embedder: window.embedder = letters() }");
    const results = await tab.evaluate(async () => {
      await notes.put(many(30));
      await notes.embedded();
      const { embed } = embedder;
      embedder.embed = (texts, role) => (role === "query" ? embed(texts, role) : new Promise(() => {}));
      await notes.put({ id: "new", text: "Paper lanterns." });
      return notes.search("paper lanterns");
    });
    expect([results.stage, results.unembedded, results.hits[0].id]).toEqual(["model", 1, "new"]);
  });
});

describe("the user's data", () => {
  test("two tabs write at once, and each sees and hears of the other's changes", async () => {
    const session = await opened("{ embedder: letters() }");
    const tabs = [session.tab, await secondTab(session, "{ embedder: letters() }")];
    for (const tab of tabs)
      await tab.evaluate(() => {
        window.heard = new Set();
        notes.on("change", ({ put }) => put.map((id) => heard.add(id)));
      });
    const write = async (name) => {
      for (let at = 0; at < 25; at++) {
        await notes.put([
          { id: name + at, text: `lanterns ${name}${at}` },
          { id: "shared", text: `lanterns ${name} ${at}` },
        ]);
        if (at % 8 === 7) await Promise.all([notes.compact(), notes.search("lanterns")]);
      }
    };
    await Promise.all(tabs.map((tab, at) => tab.evaluate(write, "xy"[at])));
    for (const tab of tabs) {
      await tab.waitForFunction(() => heard.size === 51);
      await tab.evaluate(() => notes.embedded());
      for (const retriever of ["keyword", "meaning"]) {
        const ids = await tab.evaluate(
          async (retriever) => hitIds(await notes.search("lanterns", { limit: 99, retrievers: [retriever] })),
          retriever,
        );
        expect([ids.length, new Set(ids).size]).toEqual([51, 51]);
      }
    }
    const asked = (await Promise.all(tabs.map((tab) => tab.evaluate(() => asked)))).flat();
    expect(asked.length).toBeGreaterThanOrEqual(51);
    expect(new Set(asked).size).toBe(asked.length);
  });

  test("a full quota refuses the write, loses nothing, and still lets the user delete", async () => {
    const { tab, url } = await visit(browser, APP);
    const cdp = await tab.context().newCDPSession(tab);
    await cdp.send("Storage.overrideQuotaForOrigin", { origin: new URL(url).origin, quotaSize: 1_000_000 });
    await open(tab);
    const outcome = await tab.evaluate(async (documents) => {
      await notes.put(documents);
      const noise = Array.from({ length: 150_000 }, () => Math.random().toString(36).slice(2)).join(" ");
      const refusal = await failure(
        notes.put([
          { id: "bread", text: "replaced" },
          { id: "big", text: noise },
        ]),
      );
      const after = [
        await notes.count(),
        hitIds(await notes.search("dough")),
        (await notes.get("bread")).text,
      ];
      await notes.delete("key");
      return [refusal, after, await notes.count(), hitIds(await notes.search("password"))];
    }, NOTES);
    expect(outcome).toEqual([
      expect.stringMatching(/^quota: .*storage is full/),
      [3, ["bread"], NOTES[1].text],
      2,
      [],
    ]);
  });

  test("a tab closed in mid-write keeps every batch that was acknowledged, and no part of another", async () => {
    const session = await opened();
    const other = await secondTab(session);
    const acknowledged = await other.evaluate(async () => {
      const puts = Array.from({ length: 40 }, (_, batch) =>
        notes.put(many(50).map((note) => ({ ...note, id: `${batch} ${note.id}` }))),
      );
      await puts[2];
      return 150;
    });
    await other.close();
    await session.tab.evaluate(() => notes.compact());
    const [listed, found] = await session.tab.evaluate(async () => [
      (await notes.list()).length,
      (await notes.search("lanterns", { limit: 5000 })).hits.length,
    ]);
    expect([listed % 50, found]).toEqual([0, listed]);
    expect(listed).toBeGreaterThanOrEqual(acknowledged);
    expect(listed).toBeLessThan(2000);
  });

  test("a write that kills its worker twice is rejected whole, and the next write starts another", async () => {
    const { tab, host } = await opened();
    const fuse = `const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (value, key) {
        if (key === "fatal") { reportError(new Error("killed")); for (;;); }
        return put.call(this, value, key);
      };`;
    host.intercept = prefixing(APP, /writer-worker/, fuse);
    const outcome = await tab.evaluate(async () => {
      await notes.put({ id: "a", text: "walnut" });
      const refusal = await failure(
        notes.put([
          { id: "a", text: "pecan" },
          { id: "fatal", text: "" },
        ]),
      );
      await notes.put({ id: "b", text: "walnut" });
      return [refusal, hitIds(await notes.search("walnut")).sort()];
    });
    expect(outcome).toEqual([expect.stringMatching(/^worker-failed/), ["a", "b"]]);
  });

  test("deleted and replaced text is soon erased from storage, unasked", async () => {
    const { tab } = await opened();
    await tab.evaluate(() =>
      notes.put([
        ...many(20),
        { id: "a", text: "zeppelin", metadata: { by: "quokka" } },
        { id: "b", text: "walnut" },
      ]),
    );
    for (const word of ["zeppelin", "quokka", "walnut"]) expect(await storedText(tab)).toContain(word);
    await tab.evaluate(() => Promise.all([notes.delete("a"), notes.put({ id: "b", text: "pecan" })]));
    await expect.poll(() => storedText(tab), { timeout: 30_000 }).not.toMatch(/zeppelin|quokka|walnut/);
    expect(await tab.evaluate(() => notes.count())).toBe(21);
  });

  test("a deleted word is not offered as a completion", async () => {
    const { tab } = await opened();
    const mended = await tab.evaluate(async () => {
      await notes.put([...many(2), { id: "a", text: "zeppelin" }]);
      const before = await notes.search("zepp");
      await notes.delete("a");
      return [before.mendedQuery, (await notes.search("zepp")).mendedQuery];
    });
    expect(mended).toEqual(["zeppelin", undefined]);
  });

  test("an import takes its turn among the writes", async () => {
    const { tab } = await opened();
    const left = await tab.evaluate(async () => {
      await notes.put(many(2));
      const file = await new Response(notes.export()).blob();
      await Promise.all([notes.import(file), notes.delete("n0"), notes.put({ id: "n1", text: "newer" })]);
      return [await notes.count(), (await notes.get("n1")).text];
    });
    expect(left).toEqual([1, "newer"]);
  });

  test("destroy removes it for every tab, and no late write revives it", async () => {
    const session = await opened();
    const other = await secondTab(session);
    await session.tab.evaluate((documents) => notes.put(documents).then(() => notes.destroy()), NOTES);
    expect(
      await other.evaluate(() =>
        Promise.all([failure(notes.put({ id: "a", text: "" })), failure(notes.search("a"))]),
      ),
    ).toEqual([expect.stringMatching(/^closed/), expect.stringMatching(/^closed/)]);
    expect(await other.evaluate(() => indexedDB.databases())).toEqual([]);
    await open(session.tab);
    expect(await other.evaluate(() => failure(notes.put({ id: "a", text: "" })))).toMatch(/^closed/);
  });

  test("a newer format is refused and left untouched", async () => {
    const { tab } = await opened();
    await tab.evaluate((documents) => notes.put(documents), NOTES);
    await tab.evaluate(async () => (await result(indexedDB.open("inkling-collection:notes", 2))).close());
    const before = await storedText(tab);
    expect(before).toContain(NOTES[0].text);
    expect(await tab.evaluate(() => failure(openCollection("notes")))).toMatch(
      /^newer-format.*newer Inkling/,
    );
    expect(await storedText(tab)).toBe(before);
  });

  test("the first put asks for persistent storage, and status reports the answer", async () => {
    const { tab, url } = await opened();
    const status = () => tab.evaluate(() => notes.status());
    expect((await status()).persistent).toBe(false);
    const { browserContextId } = (await (await tab.context().newCDPSession(tab)).send("Target.getTargetInfo"))
      .targetInfo;
    const grant = { origin: new URL(url).origin, permissions: ["durableStorage"], browserContextId };
    await (await browser.newBrowserCDPSession()).send("Browser.grantPermissions", grant);
    const requests = await tab.evaluate(async (documents) => {
      let requests = 0;
      const persist = navigator.storage.persist.bind(navigator.storage);
      navigator.storage.persist = () => persist(requests++);
      for (const document of documents) await notes.put(document);
      return requests;
    }, NOTES);
    expect([requests, await status()]).toMatchObject([
      1,
      { persistent: true, documents: 3, chunks: 3, unembedded: 3 },
    ]);
  });

  test("an export imports whole, vectors included, and a faulty file changes nothing", async () => {
    const { tab } = await opened("{ embedder: letters() }");
    const outcome = await tab.evaluate(async () => {
      await notes.put([
        ...many(450),
        { id: "é\n", text: "a\u2028b", revision: "r", metadata: { days: [new Date(5)] } },
      ]);
      await notes.embedded();
      asked.length = 0;
      const text = await new Response(notes.export()).text();
      const copy = await openCollection("copy", { embedder: letters() });
      const faulty = [
        text.slice(0, text.lastIndexOf("{")),
        text.replace('"text"', '"txet"'),
        "<html>",
        "",
        '{"inklingCollection":2}',
      ];
      const refusals = await Promise.all(faulty.map((content) => failure(copy.import(new Blob([content])))));
      const untouched = await copy.count();
      const imported = await copy.import(new Blob([`\ufeff${text.replaceAll("\n", "\r\n")}`]).stream());
      await copy.embedded();
      return {
        refusals,
        counts: [untouched, imported, asked.length],
        isSame: text === (await new Response(copy.export()).text()),
      };
    });
    expect(outcome).toEqual({
      refusals: [/cut short/, /Line 2: .*txet/, /not an export/, /empty/, /^newer-format/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
      counts: [0, 451, 0],
      isSame: true,
    });
  });

  test("a database and an export stored in format 1 open whole", async () => {
    const { tab } = await opened("{ embedder: letters() }");
    const [dump, backup] = ["collection-1.json", "collection-1.jsonl"].map((name) =>
      readFileSync(`test/stored/${name}`, "utf8"),
    );
    const outcomes = await tab.evaluate(
      async ([dump, backup]) => {
        const types = { Uint8Array, Uint32Array, Int8Array, Date };
        const stores = JSON.parse(dump, (_, value) =>
          value?.$type ? new types[value.$type](value.value) : value,
        );
        const request = indexedDB.open("inkling-collection:old", 1);
        request.onupgradeneeded = () => {
          for (const [name, records] of Object.entries(stores)) {
            const store = request.result.createObjectStore(name);
            for (const [key, value] of records) store.put(value, key);
          }
        };
        (await result(request)).close();
        await notes.import(new Blob([backup]));
        const read = async (collection) => [
          await collection.get("a"),
          hitIds(await collection.search("lanterns", { filter: { day: new Date(5) } })),
        ];
        return [await read(await openCollection("old", { embedder: letters() })), await read(notes)];
      },
      [dump, backup],
    );
    const stored = {
      id: "a",
      text: "# Lamps\nPaper lanterns.",
      format: "markdown",
      revision: "r1",
      metadata: { day: new Date(5) },
    };
    expect(outcomes).toEqual([
      [stored, ["a"]],
      [stored, ["a"]],
    ]);
  });

  test("opening, closing and reopening at once is harmless, and close lets a begun write finish", async () => {
    const { tab, problems } = await opened();
    const outcome = await tab.evaluate(async () => {
      const first = openCollection("fresh", { embedder: letters() }).then((collection) => {
        collection.put({ id: "a", text: "lanterns" });
        return Promise.all([collection.close(), collection.close()]).then(() =>
          failure(collection.put({ id: "b", text: "" })),
        );
      });
      const second = await openCollection("fresh", { embedder: letters() });
      const refusal = await first;
      await second.embedded();
      return [refusal, await second.search("lanterns")];
    });
    expect(outcome).toMatchObject([expect.stringMatching(/^closed/), { unembedded: 0, hits: [{ id: "a" }] }]);
    expect(problems).toEqual([]);
  });
});

test("inkling models and inkling index share a folder without removing each other's files", async () => {
  const site = folderOf({ "a.html": page("A", "walnut") });
  cpSync(APP, site, { recursive: true });
  await inkling("index", site, "--keyword-only");
  expect(Object.keys(contentsOf(site))).toEqual(expect.arrayContaining(Object.keys(contentsOf(APP))));
  await inkling("models", join(site, "inkling"), "--no-reranker");
  expect(Object.keys(manifestOf(site).models)).toEqual(["embedder"]);
  expect(idsOf(await search(site, "walnut"))).toEqual(["a.html"]);
});

test("no transaction is open while documents are indexed, so other writes go on", async () => {
  const { tab } = await opened();
  await tab.evaluate(() => notes.put(many(1)));
  const writer = tab.workers().find((worker) => worker.url().includes("writer"));
  await writer.evaluate(() => {
    const open = new Set();
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) {
      const made = transaction.apply(this, args);
      open.add(made);
      made.addEventListener("complete", () => open.delete(made));
      return made;
    };
    // Indexing ends by drawing the segment's name.
    self.openWhileIndexing = [];
    const draw = crypto.getRandomValues.bind(crypto);
    crypto.getRandomValues = (array) => {
      if (array instanceof BigUint64Array) openWhileIndexing.push(open.size);
      return draw(array);
    };
  });
  await tab.evaluate(() => notes.put(many(3)));
  expect(await writer.evaluate(() => openWhileIndexing)).toEqual([0]);
});
