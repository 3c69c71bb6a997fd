import { readFileSync } from "node:fs";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import type { Document } from "../documents/document.ts";
import { InklingError, messageOf } from "../errors.ts";
import { beirDocument } from "./corpus.ts";
import type { Grades } from "./metrics.ts";

export interface JudgedQuery {
  query: string;
  kind?: string;
  grades: Grades;
}

/** Lines of `{"query", "relevant": {page: grade}}`, with an optional `"kind"`. */
export function readJudgedQueries(path: string): JudgedQuery[] {
  return readLines(path, (line) => {
    const { query, kind, relevant } = JSON.parse(line);
    if (typeof query !== "string") throw new Error('It needs a "query" that is a string.');
    const grades = new Map(Object.entries<number>(relevant ?? {}));
    if (![...grades.values()].every(Number.isFinite) || !hasRelevant(grades)) {
      throw new Error(
        'It needs "relevant": {"page.html": 1}, with numbers for grades and at least one above 0.',
      );
    }
    return {
      query,
      kind:
        String(kind ?? "")
          .trim()
          .normalize() || undefined,
      grades,
    };
  });
}

/** A folder with `corpus.jsonl`, `queries.jsonl` and `qrels/test.tsv`. Queries without judgements are left out. */
export function readBeir(folder: string): { documents: Document[]; queries: JudgedQuery[] } {
  const record = (line: string) => {
    const { _id, title, text } = JSON.parse(line);
    if (_id === undefined || typeof text !== "string") throw new Error('It needs an "_id" and a "text".');
    return { id: String(_id), title: String(title ?? ""), text };
  };
  const judgements = new Map<string, Map<string, number>>();
  readLines(join(folder, "qrels", "test.tsv"), (line, isFirst) => {
    const [query, document, grade] = line.split("\t").map((cell) => cell.trim());
    if (query && document && grade && Number.isFinite(Number(grade))) {
      judgements.set(query, (judgements.get(query) ?? new Map()).set(document, Number(grade)));
    } else if (!isFirst)
      throw new Error("It needs a query's id, a document's id and a grade, with tabs between.");
  });
  const queries = readLines(join(folder, "queries.jsonl"), record)
    .map(({ id, text }) => ({ query: text, grades: judgements.get(id) ?? new Map() }))
    .filter(({ grades }) => hasRelevant(grades));
  if (queries.length === 0)
    throw new InklingError("bad-input", `No query in ${folder} has a relevant document in qrels/test.tsv.`);
  const documents = readLines(join(folder, "corpus.jsonl"), record).map(beirDocument);
  return { documents, queries };
}

function hasRelevant(grades: Grades): boolean {
  return [...grades.values()].some((grade) => grade > 0);
}

function readLines<Value>(path: string, parse: (line: string, isFirst: boolean) => Value): Value[] {
  const values: Value[] = [];
  for (const [at, line] of legacyHookDecode(readFileSync(path), "utf-8")
    .split(/\r\n?|\n/)
    .entries()) {
    try {
      if (line.trim()) values.push(parse(line, values.length === 0));
    } catch (error) {
      throw new InklingError("bad-input", `${path}, line ${at + 1}: ${messageOf(error)}`);
    }
  }
  if (values.length === 0) throw new InklingError("bad-input", `${path} is empty.`);
  return values;
}
