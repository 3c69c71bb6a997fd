import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { InklingError } from "../../../../src/core/errors.ts";
import { Models } from "../../../../src/core/inference/models.ts";
import { dot } from "../../../../src/core/vectors/vectors.ts";
import { folderReader } from "../../../../src/node/io/folder-reader.ts";
import { ModelCache } from "../../../../src/node/models/model-cache.ts";
import { DEFAULT_MODELS } from "../../../../src/node/models/model-source.ts";
import { startModelThread } from "../../../../src/node/models/runtime.ts";
import { CACHE, folderOf, inkling, SILENT } from "../../../support/cli.ts";

const cache = new ModelCache(CACHE, SILENT);
const embedderInfo = await cache.prepare(DEFAULT_MODELS.english, "embedder");
const embedder = cache.pool(embedderInfo, 1);
const reranker = cache.pool(await cache.prepare(DEFAULT_MODELS.reranker, "reranker"), 2);
afterAll(() => {
  embedder.close();
  reranker.close();
});

const embed = (text, pool = embedder) => pool.call((model) => model.embed(text, "query"));

function downloadOf(name) {
  const folder = join(CACHE, "downloads", name);
  return join(folder, readdirSync(folder)[0]);
}

test("the converted cross-encoder gives the logits on its model card", async () => {
  const passages = [
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
    "Berlin is well known for its museums.",
  ];
  const logits = await reranker.map(passages, (model, passage) =>
    model.score("How many people live in Berlin?", passage),
  );
  expect(Math.abs(logits[0] - 8.607138)).toBeLessThan(0.25);
  expect(Math.abs(logits[1] + 4.320078)).toBeLessThan(0.25);
});

test("the converted embedder agrees with a ready ONNX export of the same model", async () => {
  const ready = cache.pool(await cache.prepare("Xenova/all-MiniLM-L6-v2", "embedder"), 1);
  onTestFinished(() => ready.close());
  const texts = ["forgot login", "Knead the dough and let it rise in a warm place. ".repeat(12)];
  for (const text of texts) expect(dot(await embed(text), await embed(text, ready))).toBeGreaterThan(0.98);
  expect(dot(await embed(texts[0]), await embed(texts[1], ready))).toBeLessThan(0.3);
});

test("text past the model's window is cut, and a long query leaves room for the passage", async () => {
  const long = "one more word ".repeat(400);
  expect(await embed(`${long} bread`)).toEqual(await embed(`${long} password`));
  const [a, b] = await reranker.map(["one more word", "bread"], (model, passage) =>
    model.score(long, passage),
  );
  expect(a).toBeGreaterThan(b);
});

test("a typed [SEP] is text, not the model's separator", async () => {
  const [typed, spaced] = await embedder.call((model) => model.piecesOf(["[SEP]", "[ sep ]"]));
  expect(typed).toEqual(spaced);
});

test("an aborted job starts no more work and leaves the pool usable", async () => {
  const stop = new AbortController();
  let started = 0;
  const job = (model, passage) => {
    if (++started === 3) stop.abort();
    return model.score("query", passage);
  };
  await expect(reranker.map(Array(30).fill("text"), job, stop.signal)).rejects.toMatchObject({
    name: "AbortError",
  });
  expect(started).toBe(3);
  expect(reranker.device).toBe("wasm");
  expect(await reranker.map(["text", "text"], job)).toEqual([expect.any(Number), expect.any(Number)]);
});

test("a pool replaces a worker whose model has failed", async () => {
  // In a list, since a worker's proxy would pass for a promise.
  const isCurrent = async (worker) => (await embedder.call(async (model) => [model]))[0] === worker;
  const [first] = await embedder.call(async (model) => [model]);
  const before = await embed("lanterns");
  expect(await isCurrent(first)).toBe(true);
  await expect(embed([10_000_000])).rejects.toMatchObject({ code: "model-failed" });
  expect([await embed("lanterns"), await isCurrent(first)]).toEqual([before, false]);
});

test("a model that does not give its known answers is refused", async () => {
  const other = await cache.prepare(DEFAULT_MODELS.reranker, "reranker");
  const mixed = cache.pool({ ...embedderInfo, weights: other.weights }, 1);
  await expect(mixed.load()).rejects.toMatchObject({ code: "model-wrong" });
});

test("the models for English are chosen however its tag is spelt", async () => {
  const output = folderOf();
  await inkling("models", output, "--language", "EN_us");
  const { models } = JSON.parse(readFileSync(join(output, "inkling.json"), "utf8"));
  expect([models.embedder.name, models.reranker.name]).toEqual([
    DEFAULT_MODELS.english,
    DEFAULT_MODELS.reranker,
  ]);
});

describe("from a folder", () => {
  const copy = () => {
    const folder = folderOf();
    cpSync(downloadOf(DEFAULT_MODELS.english), folder, { recursive: true });
    return folder;
  };

  test("a model converts to the same files as from the hub, and its path is not recorded", async () => {
    expect(await cache.prepare(copy(), "embedder")).toEqual({ ...embedderInfo, name: "local" });
  });

  test("a model pools and lower-cases as its files say, or as is stated", async () => {
    const folder = copy();
    const vectorsWith = async (stated) => {
      const models = new ModelCache(folderOf(), SILENT);
      const pool = models.pool(await models.prepare(folder, "embedder", stated), 1);
      onTestFinished(() => pool.close());
      return pool.map(["lamp", "LAMP"], (model, text) => model.embed(text, "query"));
    };
    const tokenizer = JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8"));
    const files = {
      "tokenizer.json": JSON.stringify({ ...tokenizer, normalizer: null }),
      "sentence_bert_config.json": '{"do_lower_case":true}',
      "1_Pooling/config.json": '{"pooling_mode":"mean","include_prompt":false}',
    };
    folderOf(files, folder);
    const [lamp, upper] = await vectorsWith({ prefixes: { query: "bread and butter " } });
    expect(upper).toEqual(lamp);
    // The same tokens, of which fewer are pooled.
    const [whole, alone] = [await embed("bread and butter lamp"), await embed("lamp")];
    expect(dot(lamp, alone)).toBeGreaterThan(dot(whole, alone) + 0.02);

    const [first] = await vectorsWith({ pooling: "cls" });
    expect(dot(first, alone)).toBeLessThan(0.9);
  });

  test("a damaged or wrong model is refused with the cause", async () => {
    const folder = copy();
    await expect(cache.prepare(folder, "reranker")).rejects.toThrow(
      /cannot be used as the reranker.*no tensor classifier/,
    );
    writeFileSync(join(folder, "model.safetensors"), "version https://git-lfs.github.com/spec/v1");
    await expect(cache.prepare(folder, "embedder")).rejects.toThrow(/not a safetensors file/);
    await expect(cache.prepare(folderOf(), "embedder")).rejects.toThrow(/no config.json/);
    await expect(cache.prepare(downloadOf(DEFAULT_MODELS.reranker), "embedder")).rejects.toThrow(
      /is a reranker/,
    );
  });
});

test("an embedder that fetches its token table as it needs it gives the same vectors from a few parts", async () => {
  const read = folderReader(CACHE);
  const asked = [];
  let isDown = false;
  const blob = async (name) => {
    if (isDown) throw new InklingError("network", "Down.");
    if (name.startsWith(embedderInfo.rows.folder)) asked.push(name);
    return new Blob([await read(name)]);
  };
  const platform = { devices: async () => ["wasm"], start: startModelThread, cores: 1 };
  const models = new Models({ model: embedderInfo }, undefined, blob, platform, "as-needed");
  onTestFinished(() => models.close());
  expect(await models.embed("forgot my login")).toEqual(await embed("forgot my login"));
  expect(asked.length).toBeGreaterThan(0);
  expect(asked.length).toBeLessThan(embedderInfo.rows.parts / 15);
  isDown = true;
  await expect(models.embed("zebra")).rejects.toMatchObject({ code: "network" });
  expect(await models.embed("my login")).toEqual(await embed("my login"));
});
