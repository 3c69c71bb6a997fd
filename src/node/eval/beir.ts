/** A collection in BEIR's layout: `corpus.jsonl`, `queries.jsonl` and `qrels/<split>.tsv`. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Document } from "../../core/documents/document.ts";
import { badInput } from "../../core/errors.ts";
import { readText } from "../io/text-file.ts";
import { parseLines } from "./lines.ts";
import type { JudgedQuery } from "./metrics.ts";
import { hasRelevant } from "./metrics.ts";

export interface BeirOptions {
  /** Which judgements. A split may have queries of its own, in `queries-<split>.jsonl`. */
  split?: string;
  /** Another folder, whose queries have the same ids. */
  queriesFrom?: string;
}

export function isBeir(folder: string): boolean {
  return existsSync(join(folder, "corpus.jsonl"));
}

export function readBeirCorpus(folder: string): Document[] {
  return readRecords(join(folder, "corpus.jsonl")).map(({ id, title, text }) => ({
    id,
    url: encodeURIComponent(id),
    title,
    sections: [{ headings: [], anchor: "", text }],
  }));
}

/** Queries without a relevant document are left out. */
export function readBeirQueries(
  folder: string,
  { split = "test", queriesFrom = folder }: BeirOptions = {},
): JudgedQuery[] {
  const qrels = join(folder, "qrels", `${split}.tsv`);
  const judgements = new Map<string, Map<string, number>>();
  parseLines(qrels, readText(qrels), (line, isFirst) => {
    const [query, document, grade, ...rest] = line.split("\t").map((cell) => cell.trim());
    if (query && document && grade && Number.isFinite(Number(grade)) && !rest.some(Boolean)) {
      judgements.set(query, (judgements.get(query) ?? new Map()).set(document, Number(grade)));
    } else if (!isFirst)
      throw new Error("It needs a query's id, a document's id and a grade, with tabs between.");
  });

  const own = join(queriesFrom, `queries-${split}.jsonl`);
  const path = existsSync(own) ? own : join(queriesFrom, "queries.jsonl");
  const queries = readRecords(path)
    .map(({ id, text }) => ({ query: text, grades: judgements.get(id) ?? new Map() }))
    .filter(({ grades }) => hasRelevant(grades));
  if (queries.length === 0) throw badInput(`No query in ${path} has a relevant document in ${qrels}.`);
  return queries;
}

function readRecords(path: string): Record<"id" | "title" | "text", string>[] {
  return parseLines(path, readText(path), (line) => {
    const { _id, title, text } = JSON.parse(line);
    if (_id === undefined || typeof text !== "string") throw new Error('It needs an "_id" and a "text".');
    return { id: String(_id), title: String(title ?? ""), text };
  });
}
