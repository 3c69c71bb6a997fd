import fc from "fast-check";
import lunr from "lunr";
import { expect, test } from "vitest";
import { buildIndex } from "../src/indexer/build-index.ts";
import { editDistance } from "../src/keyword/spelling.ts";
import { answerHits } from "../src/search/answer-hits.ts";
import { settle } from "../src/search/options.ts";
import { runStages } from "../src/search/pipeline.ts";
import { siteEngine } from "../src/site/site-engine.ts";
import { anyText, holds } from "./support/property.ts";

/** An index in memory with a page for each text, or `[title, text]`, named A, B, C and so on. */
async function indexOf(pages) {
  const documents = pages.map((page, at) => {
    const [title, text] = Array.isArray(page) ? page : ["", page];
    return {
      id: String.fromCharCode(65 + at),
      url: "",
      title,
      sections: [{ headings: [], anchor: "", text }],
    };
  });
  const { info, folders } = await buildIndex(documents, "en");
  const read = async (name) => {
    const [, folder, number] = /^(.*)\/(\d+)\.bin$/.exec(name);
    return folders.get(folder)[number];
  };
  const engine = siteEngine(info, read);
  const sources = { engine: (ask) => ask(engine), resolve: (url) => url };
  const plan = { settings: settle({}, {}), upTo: "keyword", answer: answerHits };
  const search = async (query) => (await runStages(sources, query, plan).next()).value;
  return {
    info,
    read,
    engine,
    search,
    ids: async (query) => (await search(query)).hits.map(({ id }) => id).join(""),
  };
}

const WORDS = ["oak", "elm", "fir", "yew", "birch", "cedar", "larch", "rowan"];

/** With one field and plain words, Lunr's score is BM25 over a constant. Ours differs by rounding to a byte. */
async function expectRankingOfLunr(texts, words) {
  const stock = lunr(function () {
    this.field("text");
    for (const [id, text] of texts.entries()) this.add({ id, text });
  });
  const expected = new Map(stock.search(words.join(" ")).map(({ ref, score }) => [Number(ref), score]));
  const { ranking } = await (await indexOf(texts)).engine.byKeyword(`${words.join(" ")} `, {
    depth: Infinity,
  });
  expect(ranking.map(({ page }) => page).sort()).toEqual([...expected.keys()].sort());
  let lowest = Infinity;
  for (const { page } of ranking) {
    expect(expected.get(page)).toBeLessThanOrEqual(lowest * 1.06 + 0.002);
    lowest = Math.min(lowest, expected.get(page));
  }
}

const sentence = fc
  .array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 12 })
  .map((words) => words.join(" "));

test("our BM25 ranks as stock Lunr does", async () => {
  const texts = fc.array(sentence, { minLength: 2, maxLength: 25 });
  await holds(
    fc.asyncProperty(texts, fc.subarray(WORDS, { minLength: 1, maxLength: 3 }), expectRankingOfLunr),
  );
});

test("it still does when the chunks fill several of Lunr's batches", async () => {
  const short = fc.sample(sentence, { seed: 1, numRuns: 2500 });
  await expectRankingOfLunr(
    [...short, ...short.map((text) => `${text} ash ash ash ash ash ash`)],
    ["oak", "ash"],
  );
});

test("idf is taken over all segments", async () => {
  const { info, read, engine } = await indexOf(["oak elm", "elm", "fir"]);
  const doubled = siteEngine({ ...info, segments: [...info.segments, ...info.segments] }, read);
  const { ranking, weights } = await doubled.byKeyword("oak ", { depth: 10 });
  expect(ranking.map(({ page }) => page)).toEqual([0, 3]);
  expect(weights.get("oak")).toBeCloseTo(Math.log(1 + 4.5 / 2.5));
  expect((await engine.byKeyword("oak ", { depth: 10 })).weights.get("oak")).toBeCloseTo(
    Math.log(1 + 2.5 / 1.5),
  );
  expect((await doubled.hits(ranking, weights)).map(({ excerpt }) => excerpt)).toEqual([
    "oak elm",
    "oak elm",
  ]);
});

test.each([
  [["Bindings for C projects", "Bindings for C# projects", "Bindings for C++ projects"], ["C++"], /^C/],
  [["Call load_user_profile first"], ["user_profile", "profile", "load_user_profile"], /^A$/],
  [["Use RetryBackoffPolicy here"], ["retrybackoffpolicy", "backoff", "BackoffPolicy"], /^A$/],
  [["Call client.cache.purgeAll() daily"], ["purgeAll", "cache.purgeAll", "client.cache.purgeAll"], /^A$/],
  [["Run it in dry weather, dry run", "Pass --dry-run to preview"], ["--dry-run"], /^B/],
  [["The while statement", "Button styles"], ["while"], /^A$/],
  [["All but one", "Button styles"], ["bu", "but", "butt"], /B/],
  [["Installation guide"], ["ins", "insta", "instal", "installa", "installatio", "installation"], /^A$/],
  [["Configure authentication", "A"], ["athentication", "authen", "authnetication"], /^A$/],
  [["Choose tea or coffee"], ["orchid", "qzxwvk", "%%%", "", " "], /^$/],
  [["Use std::vector or preset:strict"], ["std::vector", "preset:", "vector?"], /^A$/],
  [["Initialize the color", "A colon and a behaviour"], ["colour", "initialise"], /^A$/],
  [["Initialize the color", "A colon and a behaviour"], ["behavior"], /^B$/],
  [["Send an e-mail", "A worktree"], ["email", "e mail"], /^A/],
  [["Send an e-mail", "A worktree"], ["work tree", "work-tree"], /^B/],
  [["系统支持离线全文搜索功能"], ["全文搜索", "离线", "线全"], /^A$/],
  [
    [
      ["Options", "hooks hooks hooks hooks hooks"],
      ["Chapter 3. Hooks", "filler ".repeat(100)],
    ],
    ["hooks", "Hook"],
    /^BA$/,
  ],
])("in %j, each of %j finds %s", async (pages, queries, expected) => {
  const { ids } = await indexOf(pages);
  for (const query of queries) expect(await ids(query), query).toMatch(expected);
});

test("a mended query is reported, and a real word or a code is never mended into another", async () => {
  const { search } = await indexOf(["foreign keys", "error 23505", "wired logic"]);
  expect((await search("wiped login")).mendedQuery).toBeUndefined();
  expect((await search("Foriegn ke")).mendedQuery).toBe("foreign keys");
  expect((await search("foreign keys")).mendedQuery).toBeUndefined();
  expect(await search("23506")).toEqual({ query: "23506", stage: "keyword", hits: [] });
});

test("the excerpt is the stretch with the query's words, and marks them", async () => {
  const { search } = await indexOf([
    `${"Filler goes here. ".repeat(20)}Größere Bäume werfen Schatten. ${"More filler. ".repeat(20)}`,
  ]);
  const [{ excerpt, marks }] = (await search("schatten baume")).hits;
  expect(excerpt).toMatch(/^Größere Bäume.* …$/);
  expect(marks.map((mark) => excerpt.slice(...mark))).toEqual(["Bäume", "Schatten"]);
});

test("no page and no query throws, and marks stay in order inside the excerpt", async () => {
  await holds(
    fc.asyncProperty(anyText, anyText, async (text, other) => {
      const { search } = await indexOf([[other, text], "__proto__ constructor"]);
      for (const query of [text, other, text.slice(3), "constructor"]) {
        for (const { excerpt, marks } of (await search(query)).hits) {
          const edges = [0, ...marks.flat(), excerpt.length];
          expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        }
      }
    }),
  );
});

test("edit distance counts a swap as one slip", () => {
  expect(
    ["rebase", "rebsae", "rebas", "rebaze", "erbsae"].map((word) => editDistance(word, "rebase", 2)),
  ).toEqual([0, 1, 1, 1, 2]);
  expect(editDistance("commit", "rebase", 2)).toBeGreaterThan(2);
});
