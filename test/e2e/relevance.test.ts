/** The gate for ranking: the default models on a real manual. Raise a floor when a change raises its figure. */
import { existsSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { folderOf, inkling } from "../support/cli.ts";
import { MANUALS, shouldRun } from "../support/programs.ts";

const MANUAL = MANUALS["git-doc"];

/** nDCG@10, about 0.01 under what is measured, and 0.03 for a kind. Processors round the models' sums differently. */
const FLOORS = [
  { stage: "keyword", all: 0.745, exact: 0.92, typo: 0.82, vague: 0.245 },
  { stage: "instant", all: 0.765, exact: 0.92, typo: 0.82, vague: 0.29 },
  { stage: "model", all: 0.785, exact: 0.92, typo: 0.83, vague: 0.35 },
  { stage: "rerank", all: 0.795, exact: 0.93, typo: 0.83, vague: 0.395 },
];

describe.runIf(shouldRun(existsSync(MANUAL)))("on Git's manual", () => {
  let report = null;
  beforeAll(async () => {
    const bundle = folderOf();
    await inkling("index", MANUAL, "--output", bundle);
    report = JSON.parse(await inkling("eval", bundle, "--queries", "test/relevance/git.jsonl", "--json"));
  }, 600_000);

  test("every query is run, and every judged page is indexed", () => {
    expect([report.queries, report.missing]).toEqual([100, []]);
  });

  test.each(FLOORS)("$stage stays above its floors", ({ stage, all, ...kinds }) => {
    expect(report.stages[stage]["ndcg@10"]).toBeGreaterThanOrEqual(all);
    for (const [kind, floor] of Object.entries(kinds))
      expect(report.kinds[kind][stage]["ndcg@10"], kind).toBeGreaterThanOrEqual(floor);
  });
});
