/** A collection in BEIR's layout: `corpus.jsonl`, `queries.jsonl` and `qrels/<split>.tsv`. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Document } from "../../core/documents/document.ts";
import { badInput } from "../../core/errors.ts";
import { readText } from "../io/text-file.ts";
import { parseJsonLines } from "./lines.ts";
import type { JudgedQuery } from "./metrics.ts";
import { hasRelevant } from "./metrics.ts";
import { parseQrels } from "./qrels.ts";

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
  note?: (message: string) => void,
): JudgedQuery[] {
  const qrels = join(folder, "qrels", `${split}.tsv`);
  const judgements = parseQrels(qrels, readText(qrels));

  const own = join(queriesFrom, `queries-${split}.jsonl`);
  const path = existsSync(own) ? own : join(queriesFrom, "queries.jsonl");
  const records = readRecords(path);
  const queries = records
    .map(({ id, text }) => ({ id, query: text, grades: judgements.get(id) ?? new Map<string, number>() }))
    .filter(({ grades }) => hasRelevant(grades));
  if (queries.length === 0) throw badInput(`No query in ${path} has a relevant document in ${qrels}.`);

  const tell = (ids: string[], what: string) =>
    ids.length > 0 && note?.(`${qrels} has queries (${ids.length}, such as "${ids[0]}") ${what}`);
  const known = new Set(records.map(({ id }) => id));
  tell(
    [...judgements.keys()].filter((id) => !known.has(id)),
    `that ${path} lacks. They are left out.`,
  );
  tell(
    queries.flatMap(({ id, grades }) => (grades.get(id)! > 0 ? id : [])),
    "that are answered by the document with the same id. As in BEIR, that one counts as not found.",
  );
  return queries;
}

/** Of two with one id, the later counts, as in BEIR. */
function readRecords(path: string): Record<"id" | "title" | "text", string>[] {
  const records = parseJsonLines(path, readText(path), ({ _id, title, text }) => {
    const id = typeof _id === "string" || Number.isSafeInteger(_id) ? String(_id).trim() : "";
    if (!id || typeof text !== "string") throw new Error('It needs an "_id" and a "text" that are strings.');
    return { id, title: String(title ?? ""), text };
  });
  return [...new Map(records.map((record) => [record.id, record])).values()];
}
