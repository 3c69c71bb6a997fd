import fc from "fast-check";
import lunr from "lunr";
import { expect, test } from "vitest";
import { InklingError } from "../../../../src/core/errors.ts";
import { editDistance } from "../../../../src/core/keyword/spelling.ts";
import { SiteEngines } from "../../../../src/core/site/site-engines.ts";
import { siteOf, siteOn } from "../../../support/memory-site.ts";
import { anyText, holds } from "../../../support/property.ts";

const byKeyword = (sources, query, depth) =>
  new SiteEngines().open(sources).ask(0, [...sources.keys()], "byKeyword", [query, { depth }]);

const WORDS = ["oak", "elm", "fir", "yew", "birch", "cedar", "larch", "rowan"];

/** With one field and plain words, Lunr's score is BM25 over a constant. Ours differs by rounding to a byte. */
async function expectRankingOfLunr(texts, words) {
  const stock = lunr(function () {
    this.field("text");
    for (const [id, text] of texts.entries()) this.add({ id, text });
  });
  const expected = new Map(stock.search(words.join(" ")).map(({ ref, score }) => [Number(ref), score]));
  // A word at a time, since Lunr gives nothing for words that stand together.
  const scores = new Map();
  const { source } = await siteOf(texts);
  for (const word of words) {
    for (const { page, chunks } of (await byKeyword([source], `${word} `, Infinity)).ranking)
      scores.set(page, (scores.get(page) ?? 0) + chunks[0].score);
  }
  const ranking = Array.from(scores, ([page, score]) => ({ page, score })).sort((a, b) => b.score - a.score);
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

test("idf is taken over all segments", async () => {
  const { source } = await siteOf(["oak elm", "elm", "fir"]);
  const { ranking, weights } = await byKeyword([source, source], "oak ", 10);
  expect(ranking.map(({ page }) => page)).toEqual([0, 3]);
  expect(weights.get("oak")).toBeCloseTo(Math.log(1 + 4.5 / 2.5));
  expect((await byKeyword([source], "oak ", 10)).weights.get("oak")).toBeCloseTo(Math.log(1 + 2.5 / 1.5));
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
  const { ids } = await siteOf(pages);
  for (const query of queries) expect(await ids(query), query).toMatch(expected);
});

test("a corrected query is reported, and a real word or a code is never corrected into another", async () => {
  const { search } = await siteOf(["foreign keys", "error 23505", "wired logic"]);
  expect((await search("wiped login")).mendedQuery).toBeUndefined();
  expect((await search("Foriegn ke")).mendedQuery).toBe("foreign keys");
  expect((await search("foreign keys")).mendedQuery).toBeUndefined();
  expect(await search("23506")).toEqual({ query: "23506", stage: "keyword", hits: [], distant: true });
});

test("the excerpt is the stretch with the query's words, and marks them", async () => {
  const { search } = await siteOf([
    `${"Filler goes here. ".repeat(20)}Größere Bäume werfen Schatten. ${"More filler. ".repeat(20)}`,
  ]);
  const [{ excerpt, marks }] = (await search("schatten baume")).hits;
  expect(excerpt).toMatch(/^Größere Bäume.* …$/);
  expect(marks.map((mark) => excerpt.slice(...mark))).toEqual(["Bäume", "Schatten"]);
});

test("no page and no query throws, and marks stay in order inside the excerpt", async () => {
  let withSeveral = 0;
  await holds(
    fc.asyncProperty(anyText, anyText, async (text, other) => {
      const { search } = await siteOf([[other, text], "__proto__ constructor"]);
      for (const query of [text, other, text.slice(3), "constructor"]) {
        for (const { excerpt, marks } of (await search(query)).hits) {
          if (marks.length > 1) withSeveral++;
          const edges = [0, ...marks.flat(), excerpt.length];
          expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        }
      }
    }),
  );
  expect(withSeveral).toBeGreaterThan(50);
});

test("edit distance counts a swap as one edit", () => {
  expect(
    ["rebase", "rebsae", "rebas", "rebaze", "erbsae"].map((word) => editDistance(word, "rebase", 2)),
  ).toEqual([0, 1, 1, 1, 2]);
  expect(editDistance("commit", "rebase", 2)).toBeGreaterThan(2);
});

test("a very common word reads only its heaviest chunks, unless a filter or a phrase needs them all", async () => {
  const pages = Array.from({ length: 8200 }, (_, at) => ({
    id: `p${at}`,
    text: at === 7 ? `oak ${"elm ".repeat(50)}fir` : at === 9 ? "oak oak" : `oak ${WORDS[1 + (at % 2)]}`,
    metadata: { isLong: at === 7 },
  }));
  const { search, source } = await siteOf(pages);
  const { ranking, weights } = await byKeyword([source], "oak ", 9000);
  expect([ranking.length, ranking[0].page]).toEqual([8000, 9]);
  expect(weights.get("oak")).toBe(Math.log(1 + 0.5 / 8200.5));
  expect((await search("oak ", { filter: { isLong: true } })).hits).toMatchObject([{ id: "p7" }]);
  expect((await search('"oak elm elm"')).hits).toMatchObject([{ id: "p7" }]);
  expect((await search("elm -oak")).hits).toEqual([]);
});

test("of two equal pages, the one that others link to comes first", async () => {
  const links = [{ id: "B", anchor: "anywhere", text: "this" }];
  const { ids } = await siteOf(["oak elm", "oak elm", { text: "fir", links }, { text: "yew", links }]);
  expect(await ids("oak")).toBe("BA");
});

test("a lost blob costs only its own hits or corrections, and the results say so", async () => {
  const { source, search } = await siteOf(Array(12).fill("oak password"));
  const { read } = source;
  const [{ folder, text, spellings }] = source.manifest.indexes[0].segments;
  const lost = [text.first, spellings.first].map((number) => `${folder}/${number}.bin`);
  const site = await siteOn({
    ...source,
    read: (name) => (lost.includes(name) ? Promise.reject(new InklingError("network", "Lost.")) : read(name)),
  });
  const shortfall = { stage: "keyword", code: "network", message: "Lost." };
  expect(await site.search("oak ")).toMatchObject({ hits: { length: 4 }, shortfall });
  expect(await site.search("pasword")).toMatchObject({ hits: [], shortfall });
  expect(await search("pasword")).toMatchObject({ hits: { length: 12 } });
});
