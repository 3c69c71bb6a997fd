/** Which stages run, on a real keyword index whose later stages only note that they were asked. */
import { expect, test } from "vitest";
import { InklingError } from "../../../src/core/errors.ts";
import { settle } from "../../../src/core/pipeline/options.ts";
import { runStages } from "../../../src/core/pipeline/pipeline.ts";
import { siteOf } from "../../support/memory-site.ts";

const { site } = await siteOf(["Lanterns burn oil.", "Candles need a wick."]);
const { engine } = await site.pin({});
const reranker = { score: async (_, passages) => passages.map(() => 1) };
const withoutCorrections = new Proxy(engine, {
  get: (_, name) =>
    name === "byKeyword"
      ? async (...args) => ({
          ...(await engine.byKeyword(...args)),
          problem: { code: "network", message: "Offline." },
        })
      : engine[name],
});

async function courseOf({ failing = [], everyStage = false, ...options }) {
  const [prepared, answers] = [[], []];
  const sources = {
    engine: failing.includes("correction") ? withoutCorrections : engine,
    hasInstant: true,
    async prepare(stage) {
      prepared.push(stage);
      if (failing.includes(stage)) throw new InklingError("network", "Offline.");
    },
    embed: async () => [],
    unrelated: () => 0,
    rerank: reranker.score,
  };
  const plan = { settings: settle({}, options), upTo: "rerank", everyStage, answer: async () => ({}) };
  for await (const { stage, shortfall } of runStages(sources, "lanterns", plan))
    answers.push(shortfall ? `${stage}, without ${shortfall.stage}` : stage);
  return [prepared.join(" "), answers];
}

test.each([
  [{ everyStage: true }, "instant model rerank", ["keyword", "instant", "model", "rerank"]],
  [{}, "model rerank", ["rerank"]],
  [{ explain: true }, "instant model rerank", ["rerank"]],
  [{ alpha: 0 }, "rerank", ["rerank"]],
  [{ failing: ["rerank"] }, "model rerank", ["model, without rerank"]],
  [{ failing: ["correction", "model"] }, "model instant", ["instant, without keyword"]],
  [{ failing: ["model"] }, "model instant", ["instant, without model"]],
  [{ failing: ["model", "instant"] }, "model instant", ["keyword, without instant"]],
  [
    { failing: ["model"], everyStage: true },
    "instant model",
    ["keyword", "instant", "instant, without model"],
  ],
  [{ failing: ["instant"], explain: true, reranker }, "instant model", ["rerank, without instant"]],
  [{ failing: ["model"], reranker }, "model instant", ["rerank, without model"]],
])("%j prepares %j and answers %j", async (options, prepared, answers) => {
  expect(await courseOf(options)).toEqual([prepared, answers]);
});

test.each([{ alpha: 1 }, { weights: { keyword: 0 } }])(
  "with %j and no meaning to be had, keywords answer",
  async (options) => {
    const { hits, shortfall } = await site.search("lanterns", { ...options, upTo: "model" });
    expect([hits.map(({ id }) => id), shortfall.code]).toEqual([["A"], "not-built"]);
  },
);

test("pins hold without the keyword list", async () => {
  const { ids } = await siteOf(["Lanterns burn oil.", "Candles need a wick.", "Torches."], {
    pins: { lanterns: "C" },
  });
  const own = { name: "own", retrieve: async () => [{ id: "B", score: 1 }] };
  expect(await ids("lanterns", { retrievers: [own] })).toBe("CB");
  expect(await ids("lanterns", { retrievers: ["keyword", own], weights: { keyword: 0 } })).toBe("CB");
});

test.each([() => Promise.reject(new Error("It is down.")), () => undefined])(
  "a retriever that fails costs only its own list: %s",
  async (retrieve) => {
    const own = { name: "own", retrieve };
    expect(await site.search("lanterns", { retrievers: ["keyword", own], upTo: "keyword" })).toMatchObject({
      hits: [{ id: "A" }],
      shortfall: { code: "retriever-failed", message: expect.stringContaining('"own"') },
    });
    await expect(site.search("lanterns", { retrievers: [own] })).rejects.toThrow();
  },
);
