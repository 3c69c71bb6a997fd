import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { openSiteFolder } from "../../../src/node/open-site.ts";
import { idsOf } from "../../support/cli.ts";
import { HELP_SITE, NPM_SITE } from "../../support/sites.ts";

const [npm, help] = await Promise.all([openSiteFolder(NPM_SITE), openSiteFolder(HELP_SITE)]);
afterAll(() => Promise.all([npm.close(), help.close()]));

const QUERY = "remove a package";
const search = (options) => npm.search(QUERY, { upTo: "instant", explain: true, ...options });
const ranksIn = (list, { hits }) => hits.map(({ explanation }) => explanation.lists[list]?.rank);
const ONE_TO_TEN = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

describe("composing", () => {
  test.each([
    ["keyword", { retrievers: ["keyword"] }],
    ["keyword", { alpha: 0 }],
    ["meaning", { retrievers: ["meaning"] }],
    ["meaning", { alpha: 1, fusion: "relative" }],
    ["meaning", { weights: { keyword: 0 }, fusion: "distribution" }],
  ])("the order is that of %s alone with %j", async (list, options) => {
    const results = await search(options);
    expect(ranksIn(list, results)).toEqual(ONE_TO_TEN);
    expect(Object.keys(results.hits[0].explanation.lists)).toEqual([list]);
  });

  test("an explanation adds up to the hit's score, and follows it through the stages", async () => {
    const { hits } = await search({ upTo: "rerank", k: 25, weights: { meaning: 2 }, rerankDepth: 12 });
    for (const [at, { score, explanation }] of hits.entries()) {
      expect(
        Object.values(explanation.lists).reduce((sum, { rank, weight }) => sum + weight / (25 + rank), 0),
      ).toBeCloseTo(score, 10);
      expect(explanation.steps.at(-1)).toEqual({ stage: "rerank", rank: at + 1, score });
    }
    expect(hits[0].explanation.steps.map(({ stage }) => stage)).toEqual([
      "keyword",
      "instant",
      "model",
      "rerank",
    ]);
    expect(hits[0].explanation.lists.meaning.weight).toBe(2);
  });

  test("classic is RRF with k = 60, then 50 whole chunks in the reranker's order", async () => {
    const [{ score, explanation }] = (await search({ preset: "classic" })).hits;
    expect(score).toBeCloseTo(
      0.5 / (60 + explanation.lists.keyword.rank) + 0.5 / (60 + explanation.lists.meaning.rank),
      10,
    );

    const seen = {};
    const spy = (name) => ({
      async score(_, passages) {
        seen[name] = passages;
        return passages.map((_, at) => at);
      },
    });
    expect(
      ranksIn("rerank", await search({ preset: "classic", upTo: "rerank", reranker: spy("classic") })),
    ).toEqual(ONE_TO_TEN);
    await search({ upTo: "rerank", reranker: spy("ours") });
    const longest = (passages) => Math.max(...passages.map(({ length }) => length));
    expect([seen.classic.length, seen.ours.length]).toEqual([50, 30]);
    expect(longest(seen.classic)).toBeGreaterThan(1.5 * longest(seen.ours));
  });

  test("candidates bounds each list", async () => {
    const deepestWith = async (options) => {
      const results = await search({ limit: 3, ...options });
      return Math.max(...["keyword", "meaning"].flatMap((list) => ranksIn(list, results)).filter(Boolean));
    };
    expect(await deepestWith({})).toBeGreaterThan(3);
    expect([1, 2, 3]).toContain(await deepestWith({ candidates: 3 }));
  });

  test("a caller's retriever joins the fusion, less the ids that the site lacks", async () => {
    const popular = {
      name: "popular",
      retrieve: async () => ["gone.html", "commands/npm-ping.html"].map((id) => ({ id, score: 1 })),
    };
    const results = await search({ retrievers: ["keyword", popular], weights: { popular: 5 } });
    expect([results.hits[0].id, ranksIn("popular", results)[0]]).toEqual(["commands/npm-ping.html", 1]);
  });

  test("a caller's fusion sets the order", async () => {
    const backwards = ([{ entries }]) => entries.slice(0, 10).map(({ id }, at) => ({ id, score: at }));
    expect(ranksIn("keyword", await search({ fusion: backwards }))).toEqual(ONE_TO_TEN.toReversed());
  });

  test("a caller's reranker or vector that is wrong leaves the earlier results, with the cause", async () => {
    expect(await search({ upTo: "rerank", reranker: { score: async () => [1] } })).toMatchObject({
      stage: "model",
      shortfall: { message: expect.stringContaining("a number for each passage") },
    });
    expect((await search({ upTo: "model", vector: [1, 2] })).shortfall.message).toMatch(/must be 384/);
  });

  test("options given at opening hold until a search overrides them", async () => {
    const site = await openSiteFolder(NPM_SITE, { retrievers: ["keyword"] });
    onTestFinished(() => site.close());
    expect((await site.search(QUERY)).stage).toBe("keyword");
    expect((await site.search(QUERY, { retrievers: ["keyword", "meaning"] })).stage).toBe("instant");
  });

  test.each([
    { alpha: 2 },
    { rerankDepth: 101 },
    { fusion: "best" },
    { retrievers: [] },
    { filter: { year: { over: 3 } } },
  ])("%j is refused by name", async (options) => {
    await expect(search(options)).rejects.toMatchObject({
      code: "bad-input",
      message: expect.stringContaining(Object.keys(options)[0]),
    });
  });
});

describe("context", () => {
  test("gives five to ten distinct passages with their sources, led by the best hit's", async () => {
    const { passages, text, tokens } = await npm.context(QUERY, { upTo: "instant" });
    expect(passages.length).toBeGreaterThanOrEqual(5);
    expect(passages.length).toBeLessThanOrEqual(10);
    expect(new Set(passages.map(({ text }) => text)).size).toBe(passages.length);
    expect(passages[0].id).toBe((await search()).hits[0].id);
    for (const [at, passage] of passages.entries()) {
      expect(text).toContain(
        `[${at + 1}] ${[passage.title, ...passage.headings].join(" > ")} (${passage.url})\n${passage.text}`,
      );
    }
    expect(tokens).toBeLessThanOrEqual(2000);
  });

  test("keeps within any budget by the caller's count, and shortens passages to fit five", async () => {
    const countTokens = (text) => text.match(/\S+/g)?.length ?? 0;
    for (const maxTokens of [1, 40, 250, 600]) {
      const { passages, text, tokens } = await npm.context("how are dependencies resolved", {
        upTo: "instant",
        maxTokens,
        countTokens,
      });
      expect([tokens, tokens <= maxTokens]).toEqual([countTokens(text), true]);
      expect(passages.length >= 5).toBe(maxTokens >= 250);
    }
  });
});

test("similar finds related pages, from codes and from whole vectors, and never the page itself", async () => {
  const likeStar = idsOf({ hits: await npm.similar("commands/npm-star.html", { limit: 2 }) });
  expect(likeStar.sort()).toEqual(["commands/npm-stars.html", "commands/npm-unstar.html"]);
  expect((await help.similar("errors/4021.html"))[0].id).toBe("errors/4012.html");
  await expect(help.similar("gone.html")).rejects.toThrow('no document with the id "gone.html"');
});
