import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readBeirQueries } from "../../../src/node/eval/beir.ts";
import { estimate } from "../../../src/node/eval/bootstrap.ts";
import { difference } from "../../../src/node/eval/evaluate.ts";
import { matchPages } from "../../../src/node/eval/judged-pages.ts";
import { readJudgedQueries } from "../../../src/node/eval/judgements.ts";
import { measure } from "../../../src/node/eval/metrics.ts";
import { parseQrels } from "../../../src/node/eval/qrels.ts";
import { parseSettings } from "../../../src/node/eval/settings.ts";
import { fileOf, folderOf } from "../../support/cli.ts";
import { holds } from "../../support/property.ts";

describe("figures", () => {
  test("the metrics agree with a worked example", () => {
    const metrics = measure(
      [..."xab"],
      new Map([
        ["a", 1],
        ["b", 2],
        ["c", 1],
        ["x", 0],
      ]),
    );
    expect(metrics["ndcg@10"]).toBeCloseTo((1 / Math.log2(3) + 2 / 2) / (2 + 1 / Math.log2(3) + 1 / 2));
    expect(metrics).toMatchObject({ "recall@10": 2 / 3, "mrr@10": 1 / 2 });
  });

  test("a top-5 hit is a relevant page in the first five", () => {
    const hitsWith = (id) =>
      measure(
        [..."abcdef"],
        new Map([
          [id, 1],
          ["a", 0],
        ]),
      )["hit@5"];
    expect([..."efz"].map(hitsWith)).toEqual([1, 0, 0]);
  });

  test("an interval is as wide as the normal approximation says, and the same each time", () => {
    const values = Array.from({ length: 400 }, (_, at) => Number(at % 4 === 0));
    const margin = 1.96 * Math.sqrt((0.25 * 0.75) / 400);
    const { mean, low, high } = estimate(values);
    expect(mean).toBe(0.25);
    expect(Math.max(Math.abs(mean - margin - low), Math.abs(mean + margin - high))).toBeLessThan(0.005);
    expect(estimate(values)).toEqual({ mean, low, high });
  });

  test("an interval holds the mean, and lies within the values", () => {
    holds(
      fc.property(fc.array(fc.integer({ min: -8, max: 8 }), { minLength: 1, maxLength: 30 }), (values) => {
        const { mean, low, high } = estimate(values);
        const rising = [Math.min(...values), low, mean, high, Math.max(...values)];
        expect(rising).toEqual(rising.toSorted((a, b) => a - b));
      }),
    );
  });

  test("a paired interval sees a small, steady gain among queries that differ widely", () => {
    const trialWith = (lag) => ({
      orders: ["keyword"],
      answers: Array.from({ length: 16 }, (_, at) => ({
        grades: new Map([["x", 1]]),
        ranked: { keyword: [...[..."abcdefghi"].slice(0, at % 2 ? 5 + lag : 0), "x"] },
      })),
    });
    const { mean, low } = difference(trialWith(0), trialWith(1)).overall.estimates.keyword["mrr@10"];
    expect(mean).toBeCloseTo((1 / 6 - 1 / 7) / 2, 10);
    expect(low).toBeGreaterThan(0);
  });
});

describe("files of judged queries", () => {
  const read = (content, name = "q.csv") =>
    readJudgedQueries(fileOf(name, content)).map(({ query, grades }) => [query, Object.fromEntries(grades)]);
  const table = 'query,page\n"café, crème",a.html\n--force,b.html\n"café, crème",c.html\n';

  test.each(
    Object.entries({
      plain: table,
      "without a header": table.replace("query,page\n", ""),
      "with a byte-order mark, CRLF and empty rows": `\ufeff${table.replaceAll("\n", "\r\n,\r\n")}`,
      "in UTF-16 with tabs": Buffer.from(
        "\ufeffQuery\tURL\ncafé, crème\ta.html\n--force\tb.html\ncafé, crème\tc.html",
        "utf16le",
      ),
      "in Windows-1252 with semicolons": Buffer.from(
        "sep=;\nFrage;Seite\ncafé, crème;a.html\n--force;b.html\ncafé, crème;c.html",
        "latin1",
      ),
      "with a title, other columns and spaces": `Our tests,,\n\nNote, Expected page , Search term\n, a.html, "café, crème"\nx,b.html,--force\n,c.html,"café, crème"`,
    }),
  )("a table reads the same %s", (_, content) => {
    expect(read(content)).toEqual([
      ["café, crème", { "a.html": 1, "c.html": 1 }],
      ["--force", { "b.html": 1 }],
    ]);
  });

  test("a table may have grades and kinds", () => {
    expect(
      readJudgedQueries(fileOf("q", "kind;query;page;grade\nvague;oil;a.html;1,5\n;oil;b.html;0")),
    ).toEqual([
      {
        query: "oil",
        kind: "vague",
        grades: new Map([
          ["a.html", 1.5],
          ["b.html", 0],
        ]),
      },
    ]);
  });

  test("a no-break space makes no other query, nor a capital another kind", () => {
    const table = "query,page,kind\noil lamp,a.html,vague\noil\u00a0lamp,b.html,Vague\nwick,a.html,VAGUE";
    expect(readJudgedQueries(fileOf("q", table)).map(({ kind }) => kind)).toEqual(["vague", "vague"]);
  });

  test("any query survives being quoted", () => {
    const query = fc
      .string({ unit: fc.constantFrom(...'ab ,;|\t"\n-検'), minLength: 1 })
      .filter((text) => text === text.trim());
    holds(
      fc.property(
        fc.uniqueArray(query, { minLength: 1 }),
        fc.constantFrom(",", ";", "\t"),
        (queries, separator) => {
          const rows = queries.map((query) => `"${query.replaceAll('"', '""')}"${separator}a.html`);
          expect(read([`query${separator}page`, ...rows].join("\n")).map(([query]) => query)).toEqual(
            queries,
          );
        },
      ),
      100,
    );
  });

  test("JSON Lines may have a byte-order mark, CRLF and blank lines", () => {
    const line = JSON.stringify({ query: "oil", relevant: { "a.html": 2 } });
    expect(read(`\ufeff${line}\r\n\r\n${line}\r\n`, "q")).toEqual(Array(2).fill(["oil", { "a.html": 2 }]));
  });

  test.each([
    ["q.csv", "query,page\noil,a.html\n\nwick,", /line 4: It needs a page/],
    ["q.csv", "query,page\noil, lamps,a.html", /line 2: It has too many cells/],
    ["q.csv", "oil,a.html,b.html", /line 1: The grade "b.html" is not a number/],
    ["q.csv", "query,page,grade\noil,a.html,0", /line 2: "oil" needs a page with a grade above 0/],
    ["q.csv", "query,page\n#NAME?,a.html", /line 2: .* Format the column as text/],
    ["q.csv", "query,page,kind\noil,a.html,exact\noil,b.html,vague", /line 3: The kind is "vague"/],
    ["q.csv", "oil\nwick", /a column of queries and one of pages/],
    ["q.csv", "query,page\n", /has no queries/],
    ["q.xlsx", "PK\x03\x04\0\0", /Save it as CSV/],
    ["q.jsonl", '\n{"query": "x"}', /line 2: It needs "relevant"/],
    ["q.json", '[\n{"query": "x"}]', /line 1: Each line must be one whole JSON object/],
  ])("%s with %j is refused with the cause", (name, content, message) => {
    expect(() => read(content, name)).toThrow(message);
  });

  test("pages may be paths or addresses, under one base", () => {
    const names = {
      "a#b.html": "a#b.html",
      ".\\guide\\index.html": "guide/index.html",
      "https://acme.example/proj/": "index.html",
      "https://acme.example/proj/guide?from=menu#restore": "guide/index.html",
      "/proj/caf%C3%A9": "café.html",
      "/old/café.html": "/old/café.html",
    };
    const judged = Object.keys(names).map((name) => ({ query: "q", grades: new Map([[name, 1]]) }));
    const { queries, missing } = matchPages(judged, [
      "index.html",
      "guide/index.html",
      "café.html",
      "a#b.html",
    ]);
    expect(queries.flatMap(({ grades }) => [...grades.keys()])).toEqual(Object.values(names));
    expect(missing).toEqual(["/old/café.html"]);
  });
});

describe("a test collection's judgements", () => {
  const read = (text) =>
    Array.from(parseQrels("test.tsv", text), ([query, grades]) => [query, Object.fromEntries(grades)]);

  test.each(
    Object.entries({
      "as BEIR has them": "query-id\tcorpus-id\tscore\n1\ta\t2\n1\t7\t0\nq2\ta\t1\n",
      "with every cell quoted":
        '"query-id"\t"corpus-id"\t"score"\r\n"1"\t"a"\t"2"\r\n"1"\t"7"\t"0"\r\n"q2"\t"a"\t"1"',
      "in TREC's columns": "1 0 a 2\n1  Q0 7\t0\nq2 4.5 a 1 \n",
      "in TREC's columns with tabs": "1\t0\ta\t2\n1\t0\t7\t0\nq2\t0\ta\t1",
      "under names of their own": "Frage\tText\tWert\n1\ta\t2\n1\t7\t0\nq2\ta\t1",
      "with an index, in another order": ",doc_id,query_id,relevance\n0,a,1,2.0\n1,7,1,0.0\n2,a,q2,1.0",
      "from a spreadsheet": "Our judgements;;\nqid;docno;rel\n1;a;2,0\n;;\n1;7;0\nq2;a;1",
    }),
  )("read the same %s", (_, text) => {
    expect(read(text)).toEqual([
      ["1", { a: 2, 7: 0 }],
      ["q2", { a: 1 }],
    ]);
  });

  test("keep an id's quotes, spaces and accents", () => {
    expect(read('1\t"""Weird_Al""_Y"\t1\n1\t"Heroes"_(album)\t1\n1\tcafe\u0301, noir\t1')).toEqual([
      ["1", { '"Weird_Al"_Y': 1, '"Heroes"_(album)': 1, "cafe\u0301, noir": 1 }],
    ]);
  });

  test.each([
    ["1\ta\n2\tb\t1\n3\tc\t1", /line 1: It needs a query's id/],
    ["qid\tdocid\tscore\n1\ta\tyes", /line 2: The grade "yes" is not a number/],
    ["qid\tdocid\tscore\n1\t0\t7\t1", /line 2: It has 4 cells, unlike line 1/],
    ["1 0 7 1\n1 0 8", /line 2: It has 3 cells/],
    ["1 Q0 a 1 9.5 run", /TREC's four columns/],
    ['1\t"a\t1\n2\tb\t1', /Quote Not Closed/],
    ["\n", /is empty/],
  ])("%j is refused with the cause", (text, message) => {
    expect(() => read(text)).toThrow(message);
  });

  test("that cannot count are pointed out", () => {
    const folder = folderOf({
      "queries.jsonl": '{"_id":1,"text":"old"}\n{"_id":"1","text":"new"}',
      "qrels/test.tsv": "1\t1\t1\n02\ta\t1",
    });
    const notes = [];
    expect(readBeirQueries(folder, {}, (note) => notes.push(note))).toMatchObject([{ query: "new" }]);
    expect(notes).toEqual([expect.stringMatching(/"02".*lacks/), expect.stringMatching(/"1".*the same id/)]);
  });
});

test("settings are a preset and options, and a wrong one is named", () => {
  expect(
    parseSettings("classic, k=5,holdExact=true,weights.keyword=2,weights.meaning=1,filter.version=2.0"),
  ).toEqual({
    preset: "classic",
    k: 5,
    holdExact: true,
    weights: { keyword: 2, meaning: 1 },
    filter: { version: ["2.0"] },
  });
  expect(() => parseSettings("clasic")).toThrow("preset must be one of default, classic");
  expect(() => parseSettings("alpha=half")).toThrow('alpha must be a number from 0 to 1, not "half"');
  expect(() => parseSettings("depth=3")).toThrow('"depth=3" sets none of preset,');
});
