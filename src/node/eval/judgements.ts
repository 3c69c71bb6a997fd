import { isPlainObject } from "../../core/documents/metadata.ts";
import { badInput } from "../../core/errors.ts";
import { readText } from "../io/text-file.ts";
import { parseJsonLines } from "./lines.ts";
import { type Grades, hasRelevant, type JudgedQuery } from "./metrics.ts";
import { parseTable } from "./table.ts";

/** Reads JSON Lines or a table. Pages are as the file names them. */
export function readJudgedQueries(path: string): JudgedQuery[] {
  const text = readText(path);
  if (text.includes("\0")) throw badInput(`${path} is not text. Save it as CSV or JSON Lines, in UTF-8.`);
  const isJson = /\.(jsonl?|ndjson)$/i.test(path) || (!/\.[ct]sv$/i.test(path) && /^\s*(\{|$)/.test(text));
  const kinds = new Map<string, string>();
  return (isJson ? parseJsonLines(path, text, parseJudgement) : parseTable(path, text)).map((judged) => {
    // A spreadsheet capitalises some cells and not others.
    const kind = judged.kind?.trim().normalize() ?? "";
    const key = kind.toLowerCase();
    if (!kinds.has(key)) kinds.set(key, kind);
    return { ...judged, kind: kinds.get(key) || undefined };
  });
}

/** `{"query", "relevant": {page: grade}}`, with an optional `"kind"`. */
function parseJudgement({ query, kind, relevant }: Record<string, unknown>): JudgedQuery {
  if (typeof query !== "string" || !query.trim())
    throw new Error('It needs a "query" that is a string, and not empty.');
  const grades = new Map(Object.entries(isPlainObject(relevant) ? relevant : {})) as Grades;
  if (![...grades.values()].every(Number.isFinite) || !hasRelevant(grades)) {
    throw new Error(
      'It needs "relevant": {"page.html": 1}, with numbers for grades and at least one above 0.',
    );
  }
  return { query, kind: String(kind ?? ""), grades };
}
