/** Judged queries as a spreadsheet saves them: a row for each query and page. */
import { badInput, messageOf } from "../../core/errors.ts";
import { atLine } from "./lines.ts";
import type { JudgedQuery } from "./metrics.ts";
import { hasRelevant } from "./metrics.ts";
import { columnsIn, gradeIn, type Row, rowsOf, underHeader } from "./rows.ts";

/** In their order where there is no header. */
const COLUMNS = {
  query: /^((search|top) ?)?(quer(y|ies)|question|search|term)s?$/,
  page: /^((expected|relevant|landing|target) ?)?(page|url|path|address|link|document|doc)s?$/,
  grade: /^(grade|relevance|score|rating)$/,
  kind: /^(kind|type|category)$/,
};
/** A comma comes last, since queries hold it most often. */
const DELIMITERS = ["\t", ";", "|", ","];
/** What a spreadsheet leaves of `--flag` or `-word`, which it takes for a formula. */
const FORMULA_ERROR = /^(#NAME\?|#VALUE!|#REF!|#ERROR!|Err:\d{3})$/;

export function parseTable(path: string, text: string): JudgedQuery[] {
  const { header, rows } = layoutOf(path, text);
  const columns = header ? columnsIn(header, COLUMNS) : [0, 1, 2, 3];
  const queries = new Map<string, JudgedQuery & { grades: Map<string, number>; line: number }>();
  for (const { cells, line } of rows) {
    atLine(path, line, () => {
      const [query, page, grade, kind] = columns.map((column) => cells[column]);
      if (cells.findLastIndex(Boolean) >= (header?.cells.length ?? columns.length))
        throw new Error("It has too many cells. Put quotes around a query that holds the separator.");
      if (!query || !page) throw new Error(`It needs ${query ? "a page" : "a query"}.`);
      if (FORMULA_ERROR.test(query))
        throw new Error(`The spreadsheet has turned the query into ${query}. Format the column as text.`);
      const gain = grade ? gradeIn(grade) : 1;
      if (!Number.isFinite(gain)) {
        const advice = header ? "" : " Without a header, the columns are query, page, grade and kind.";
        throw new Error(`The grade "${grade}" is not a number such as 2 or 0.5.${advice}`);
      }
      const judged = queries.get(query) ?? { query, kind, grades: new Map(), line };
      if (kind && judged.kind && kind.toLowerCase() !== judged.kind.toLowerCase())
        throw new Error(`The kind is "${kind}", but an earlier row of this query has "${judged.kind}".`);
      judged.kind ||= kind;
      judged.grades.set(page, gain);
      queries.set(query, judged);
    });
  }
  if (queries.size === 0) throw badInput(`${path} has no queries.`);
  return Array.from(queries.values(), ({ line, ...judged }) =>
    atLine(path, line, () => {
      if (!hasRelevant(judged.grades))
        throw new Error(`"${judged.query}" needs a page with a grade above 0.`);
      return judged;
    }),
  );
}

function layoutOf(path: string, text: string): { header?: Row; rows: Row[] } {
  let failure = "It needs a column of queries and one of pages, with commas, semicolons or tabs between.";
  const readings = DELIMITERS.map((delimiter) => {
    try {
      return rowsOf(text.replaceAll("\u00a0", " ").normalize(), delimiter);
    } catch (error) {
      failure = messageOf(error);
      return [];
    }
  });
  for (const rows of readings) {
    const headed = underHeader(rows, (row) => !columnsIn(row, COLUMNS).slice(0, 2).includes(-1));
    if (headed) return headed;
  }
  const rows = readings.find((rows) => 2 * rows.filter(({ cells }) => cells.length > 1).length > rows.length);
  if (!rows) throw badInput(`${path}: ${failure}`);
  // Column names in another language are the one row without anything like a path.
  const [isFirstPath, ...arePaths] = rows.map(({ cells }) => /[./\\]/.test(cells[1] ?? ""));
  return { rows: rows.slice(!isFirstPath && arePaths.length > 0 && arePaths.every(Boolean) ? 1 : 0) };
}
