/** Runs in a browser: drives the real storage on real IndexedDB, and compares it with a Map after every step. */
import fc from "fast-check";
import { Reader } from "../../src/browser/collection/storage/reader.ts";
import { Writer } from "../../src/browser/collection/storage/writer.ts";

const IDS = ["a", "b", "c", "d", "e", "__proto__", "é/😀"];
const WORDS = ["oak", "elm", "fir", "yew", "ash"];

/** Makes the nth write from now fail, either by throwing or by aborting its transaction. A full quota refuses every put. */
const fault = { isFull: false, hasRefused: false, countdown: -1, aborts: false, injected: 0 };
for (const method of ["put", "delete", "clear"]) {
  const original = IDBObjectStore.prototype[method];
  IDBObjectStore.prototype[method] = function (...args) {
    if (fault.isFull && method === "put") {
      fault.hasRefused = true;
      throw new DOMException("full", "QuotaExceededError");
    }
    const request = original.apply(this, args);
    // A transaction that the quota will refuse anyway is not worth a failure.
    if ((fault.isFull && !fault.hasRefused) || fault.countdown-- !== 0) return request;
    fault.injected++;
    if (!fault.aborts) throw new DOMException("injected", "UnknownError");
    request.addEventListener("success", () => this.transaction.abort());
    return request;
  };
}

/** An axis for each word, so that a text is near a word exactly when it holds the word. */
const vectorOf = (text) => Int8Array.from(WORDS, (word) => (text.includes(word) ? 127 : 0));

const document = fc.record({
  id: fc.constantFrom(...IDS),
  text: fc
    .tuple(fc.subarray(WORDS), fc.constantFrom(1, 1, 120))
    .map(([words, times]) => `${words.join(" ")} tree. `.repeat(times)),
  language: fc.constantFrom("en", "de"),
  metadata: fc.record({ even: fc.boolean() }, { noNullPrototype: true }),
});
const put = fc.record({
  kind: fc.constant("put"),
  documents: fc.uniqueArray(document, { selector: ({ id }) => id, maxLength: 3 }),
});
const remove = fc.record({
  kind: fc.constant("delete"),
  ids: fc.subarray(IDS, { maxLength: 2 }),
  isFull: fc.boolean(),
});
const step = fc.oneof(
  { arbitrary: put, weight: 8 },
  { arbitrary: remove, weight: 3 },
  {
    arbitrary: fc.record({
      kind: fc.constant("merge"),
      meanwhile: fc.option(fc.oneof(put, remove), { freq: 2 }),
    }),
    weight: 4,
  },
  { arbitrary: fc.record({ kind: fc.constant("embed"), limit: fc.integer({ min: 1, max: 9 }) }), weight: 4 },
  {
    arbitrary: fc.constantFrom(
      { kind: "reopen" },
      { kind: "reopen" },
      { kind: "model" },
      { kind: "clear" },
      { kind: "clear", isFull: true },
    ),
    weight: 2,
  },
);

function same(what, actual, expected) {
  const [a, b] = [actual, expected].map((value) => JSON.stringify(value));
  if (a !== b) throw new Error(`${what}: ${a}, expected ${b}`);
}

async function check(name, steps) {
  const expected = new Map();
  let [reader, writer, model] = [undefined, undefined, 0];
  const open = async () => {
    [reader, writer] = [new Reader(), new Writer()];
    await reader.open(name, { create: true });
    await writer.open(name);
  };

  const idsFound = async (version, ranking) =>
    (await reader.ask(0, version, "hits", [ranking, { weights: new Map(), sections: 1 }])).hits
      .map(({ id }) => id)
      .sort();
  const idsWith = (word, even) =>
    [...expected.values()]
      .filter(({ text, metadata }) => text.includes(word) && metadata.even !== !(even ?? metadata.even))
      .map(({ id }) => id)
      .sort();
  const verify = async () => {
    const { version, counts } = await reader.snapshot();
    same("count", counts.documents, expected.size);
    same(
      "list",
      (await reader.list({})).map(({ id }) => id),
      [...expected.keys()].sort(),
    );
    await Promise.all(
      IDS.map(async (id) => same(`text of ${id}`, (await reader.get(id))?.text, expected.get(id)?.text)),
    );
    same("unembedded", counts.unembedded, (await writer.waiting(Infinity)).chunks.length);
    for (const [at, word] of WORDS.entries()) {
      const even = at === 0 ? true : undefined;
      const scope = { depth: 100, filter: { even } };
      const { ranking } = await reader.ask(0, version, "byKeyword", [`${word} `, scope]);
      same(`keyword ${word}`, await idsFound(version, ranking), idsWith(word, even));
      const near = await idsFound(
        version,
        await reader.ask(0, version, "byMeaning", [
          { words: [], embeddings: [Float32Array.from(vectorOf(word))] },
          scope,
        ]),
      );
      same(
        `meaning ${word}`,
        near,
        idsWith(word, even).filter((id) => counts.unembedded === 0 || near.includes(id)),
      );
    }
  };

  const apply = {
    async put({ documents }) {
      await writer.put(documents);
      for (const document of documents) expected.set(document.id, document);
    },
    async delete({ ids }) {
      same(
        "deleted",
        await writer.delete(ids),
        ids.filter((id) => expected.has(id)),
      );
      for (const id of ids) expected.delete(id);
    },
    async clear() {
      await writer.clear();
      expected.clear();
    },
    async merge({ meanwhile }) {
      // The other write lands after the merge has read its sources and before it commits.
      const view = writer.view;
      writer.view = async (read) => {
        delete writer.view;
        const job = await view.call(writer, read);
        if (meanwhile) await apply[meanwhile.kind](meanwhile);
        return job;
      };
      await writer.merge();
      same("the merge has read through `view`", Object.hasOwn(writer, "view"), false);
    },
    async embed({ limit }) {
      const { chunks } = await writer.waiting(limit);
      await writer.saveVectors(
        `model ${model}`,
        chunks.map((chunk) => ({ ...chunk, vector: vectorOf(chunk.passage) })),
      );
    },
    async model() {
      await writer.setEmbedder(`model ${model + 1}`);
      model++;
    },
    reopen: open,
  };

  await open();
  await apply.model();
  for (const step of steps) {
    // Fail at the first write, then at the second, and so on until the step gets through.
    for (let nth = 0, injected = -1; injected !== fault.injected; nth++) {
      injected = fault.injected;
      Object.assign(fault, {
        isFull: step.isFull,
        hasRefused: false,
        countdown: nth,
        aborts: injected % 2 === 1,
      });
      const error = await apply[step.kind](step).catch((error) => error);
      Object.assign(fault, { isFull: false, countdown: -1 });
      same(
        `outcome of ${step.kind} (${error?.message})`,
        error?.code ?? error?.name,
        injected === fault.injected ? undefined : "storage",
      );
      await verify();
    }
  }

  await apply.embed({ limit: Infinity });
  while (await writer.merge());
  await verify();
  const { counts } = await reader.snapshot();
  same("vectors lost in merging", counts.unembedded, 0);
  const stored = new TextDecoder().decode(
    await new Blob(await reader.database.getAll("blobs")).arrayBuffer(),
  );
  same(
    "words left in storage",
    WORDS.filter((word) => stored.includes(word)),
    WORDS.filter((word) => idsWith(word).length > 0),
  );
  indexedDB.deleteDatabase(`inkling-collection:${name}`);
}

export async function run(numRuns) {
  let count = 0;
  const steps = fc.array(step, { minLength: 4, maxLength: 16, size: "max" });
  await fc.assert(
    fc.asyncProperty(steps, (steps) => check(`model-${count++}`, steps)),
    { seed: 2027, numRuns, endOnFailure: true, includeErrorInReport: true },
  );
  return fault.injected;
}
