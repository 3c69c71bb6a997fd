import { describe, expect, onTestFinished, test, vi } from "vitest";
import { STAGES } from "../../../src/core/engine/results.ts";
import { runTrial } from "../../../src/node/eval/trial.ts";
import { openSiteFolder } from "../../../src/node/open-site.ts";
import { fileOf, folderOf, idsOf, inkling, run, SILENT } from "../../support/cli.ts";
import { HELP_SITE, page } from "../../support/sites.ts";

const jsonLines = (...values) => values.map((value) => JSON.stringify(value)).join("\n");

test("a trial runs each model once a query, and sees what a search sees", async () => {
  const embedder = {
    id: "own",
    embed: vi.fn(async () => [Array.from({ length: 384 }, (_, at) => Math.sin(at))]),
  };
  const reranker = { score: vi.fn(async (_, passages) => passages.map(({ length }) => length)) };
  const site = await openSiteFolder(HELP_SITE, { embedder, reranker });
  onTestFinished(() => site.close());
  const queries = ["restore deleted files", "error code"].map((query) => ({
    query,
    grades: new Map([["wifi.html", 1]]),
  }));
  const { answers } = await runTrial(site, queries, { upTo: "rerank" }, SILENT);
  expect([embedder.embed, reranker.score].map(({ mock }) => mock.calls.length)).toEqual([2, 2]);

  for (const { query, ranked } of answers) {
    for (const upTo of STAGES)
      expect(ranked[upTo].slice(0, 10)).toEqual(idsOf(await site.search(query, { upTo })));
    const [nearest] = idsOf(await site.search(query, { upTo: "instant", retrievers: ["meaning"] }));
    expect(nearest).toBeDefined();
    expect(ranked["meaning-instant"][0]).toBe(nearest);
  }
});

describe("inkling eval", () => {
  const judged = jsonLines(
    { kind: "exact", query: "ERR_4021", relevant: { "errors/4021.html": 2 } },
    { kind: "vague", query: "my screen is frozen", relevant: { "not-responding.html": 1 } },
  );
  const evaluate = (content, ...options) =>
    run(["eval", HELP_SITE, "--queries", fileOf("q", content), ...options]);
  const reportOf = async (...args) => JSON.parse((await evaluate(...args, "--json")).stdout);

  test("measures every stage and meaning alone, overall and by kind", async () => {
    const { stages, kinds, overall, byKind, worst } = await reportOf(judged);
    expect(STAGES.map((stage) => stages[stage]["ndcg@10"])).toEqual([0.5, 1, 1, 1]);
    expect(kinds.vague.keyword).toEqual({ "ndcg@10": 0, "recall@10": 0, "mrr@10": 0, "hit@5": 0 });
    expect(overall.estimates.keyword["hit@5"]).toEqual({ mean: 0.5, low: 0, high: 1 });
    expect(byKind.vague.estimates["meaning-model"]["mrr@10"].mean).toBe(1);
    expect(worst).toEqual([]);
  });

  test("prints the worst queries with their ranks, and the judged pages that the index lacks", async () => {
    const table = "ERR_4021,/errors/4021\nmy screen is frozen,not-responding.html\nyeast,gone.html";
    const { stdout } = await evaluate(table, "--up-to", "instant", "--pipeline", "k=10");
    expect(stdout).toMatch(
      /^3 queries +ndcg@10 +recall@10 +mrr@10 +hit@5\nkeyword +0.333 \[0.00, 1.00\] .*\ninstant +0.667 /,
    );
    expect(stdout).toMatch(
      /ranks +keyword +instant +meaning-instant\n"yeast" \(ndcg@10 0.00, first hit bread.html\)\n +gone.html +- +- +-\n\n/,
    );
    expect(stdout).toMatch(/not in the index.*\n +gone.html\n$/);
  });

  test("compares two pipelines", async () => {
    const options = ["--up-to", "instant", "--pipeline", "retrievers=keyword", "--compare", "default"];
    const { stages, comparison } = await reportOf(judged, ...options);
    expect([stages, comparison.stages].map(({ instant }) => instant["ndcg@10"])).toEqual([0.5, 1]);
    expect(comparison.difference.overall.estimates.instant["ndcg@10"]).toEqual({
      mean: -0.5,
      low: -1,
      high: 0,
    });
  });

  test("compares two bundles on the stages that both have", async () => {
    const other = folderOf({ "not-responding.html": page("Frozen screen", "Restart it.") });
    await inkling("index", other, "--keyword-only");
    const { stdout } = await evaluate(judged, "--up-to", "instant", "--compare-site", other);
    const gains = stdout.slice(stdout.indexOf("Gain over"));
    expect(gains).toMatch(
      /\nvague, 1 query .*\nkeyword +-1.000 \[-1.000, -1.000\]\*.*\n\nJudged pages.*\n +errors\/4021.html/,
    );
  });

  test("fails below a threshold, and still prints its figures", async () => {
    const thresholds = (...all) => [
      "--up-to",
      "instant",
      "--json",
      ...all.flatMap((each) => ["--fail-below", each]),
    ];
    expect((await evaluate(judged, ...thresholds("1", "keyword=0.5"))).code).toBe(0);
    const { code, stdout, stderr } = await evaluate(judged, ...thresholds("1", "keyword.hit@5=0.6"));
    expect([code, JSON.parse(stdout).failures]).toEqual([1, ["hit@5 of keyword is 0.5000, below 0.6."]]);
    expect(stderr).toContain("below 0.6");
  });

  test.each([
    [
      judged,
      ["--up-to", "keyword", "--fail-below", "model=0.5"],
      /names model, but this run measures keyword, by/,
    ],
    [judged, ["--fail-below", "70"], /a number from 0 to 1/],
    [judged, ["--split", "dev"], /--split does not apply/],
    ["oil,lamps.html", [], /none of the judged pages, such as "lamps.html"/],
    [judged, ["--queries", "missing.csv"], /missing.csv does not exist/],
  ])("case %# fails with the cause", async (content, options, message) => {
    expect(await evaluate(content, ...options)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });

  describe("on a BEIR folder", () => {
    const queries = (...texts) => jsonLines(...texts.map((text, at) => ({ _id: at + 1, text })));
    const beir = () =>
      folderOf({
        "corpus.jsonl": jsonLines(
          { _id: "a", title: "Bread", text: "It needs yeast." },
          { _id: "b", text: "Reset your password." },
        ),
        "queries.jsonl": queries("yeast", "forgot login", "unjudged"),
        "queries-dev.jsonl": queries("password"),
        "qrels/test.tsv": "query-id\tcorpus-id\tscore\n1\ta\t1\n2\tb\t1\n",
        "qrels/dev.tsv": "1\tb\t1\n",
      });
    const scoresOf = async (...options) => {
      const { queries, stages } = JSON.parse(await inkling("eval", beir(), "--json", ...options));
      return [queries, stages.keyword["ndcg@10"], stages.rerank?.["ndcg@10"]];
    };

    test("indexes the corpus and runs the judged queries", async () => {
      expect(await scoresOf()).toEqual([2, 0.5, 1]);
    });

    test("drops the hit that is the query itself, and lets the eleventh move up", async () => {
      const documents = Array.from({ length: 11 }, (_, at) => ({
        _id: `d${at}`,
        text: `oil ${"and wax ".repeat(at)}`,
      }));
      const folder = folderOf({
        "corpus.jsonl": jsonLines(...documents),
        "queries.jsonl": jsonLines({ _id: "d0", text: "oil" }),
        "qrels/test.tsv": "d0 0 d1 1\nd0 0 d10 1",
      });
      const { stages } = JSON.parse(await inkling("eval", folder, "--json", "--keyword-only"));
      expect(stages.keyword).toMatchObject({ "mrr@10": 1, "recall@10": 1 });
    });

    test("takes another split, or another folder's queries, and can keep its bundle", async () => {
      const [output, other] = [folderOf(), folderOf({ "queries.jsonl": queries("bread", "reset") })];
      expect(await scoresOf("--keyword-only", "--split", "dev", "--output", output)).toEqual([
        1,
        1,
        undefined,
      ]);
      expect(await scoresOf("--keyword-only", "--queries-from", other, "--compare-site", output)).toEqual([
        2,
        1,
        undefined,
      ]);
    });
  });
});
