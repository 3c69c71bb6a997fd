/** A test collection's judgements, in BEIR's three columns or TREC's four. */
import { badInput, messageOf } from "../../core/errors.ts";
import { getOrAdd } from "../../core/util/maps.ts";
import { atLine } from "./lines.ts";
import { columnsIn, gradeIn, type Row, rowsOf, underHeader } from "./rows.ts";

const COLUMNS = {
  query: /^(query|topic|q) ?(id|no)?$/,
  document: /^(corpus|document|doc|passage|p|d) ?(id|no)?$/,
  grade: /^(score|grade|relevance|rel|label)$/,
};
/** TREC's second column, the round of judging, says nothing of relevance. */
const ROUND = /^(Q0|[\d.]+)$/i;
const SPACES = [" ", "\t"];
const DELIMITERS = ["\t", SPACES, ";", ","];
const NEEDS = "It needs a query's id, a document's id and a grade, or TREC's four columns.";

/** By each query's id, the grades of documents by theirs. */
export function parseQrels(path: string, text: string): Map<string, Map<string, number>> {
  const { header, rows } = layoutOf(path, text);
  const columns = header && columnsIn(header, COLUMNS);
  const judgements = new Map<string, Map<string, number>>();
  for (const { cells, line } of rows) {
    const [query, document, grade = ""] = columns?.map((column) => cells[column]) ?? byPosition(cells);
    atLine(path, line, () => {
      if (!query || !document) throw new Error(NEEDS);
      if (header ? widthOf(cells) > header.cells.length : widthOf(cells) !== widthOf(rows[0]!.cells))
        throw new Error(`It has ${widthOf(cells)} cells, unlike line ${(header ?? rows[0]!).line}.`);
      if (!Number.isFinite(gradeIn(grade))) throw new Error(`The grade "${grade}" is not a number.`);
      getOrAdd(judgements, query, () => new Map()).set(document, gradeIn(grade));
    });
  }
  return judgements;
}

function layoutOf(path: string, text: string): { header?: Row; rows: Row[] } {
  let failure = text.trim() ? NEEDS : "It is empty.";
  for (const delimiter of DELIMITERS) {
    let rows: Row[];
    try {
      rows = rowsOf(text, delimiter);
    } catch (error) {
      if (delimiter === "\t") failure = messageOf(error);
      continue;
    }
    if (delimiter === SPACES) for (const row of rows) row.cells = row.cells.filter(Boolean);
    const headed = underHeader(rows, (row) => !isJudgement(row) && !columnsIn(row, COLUMNS).includes(-1));
    if (headed) return headed;
    if (2 * rows.filter(isJudgement).length >= Math.max(1, rows.length))
      return { rows: rows.slice(hasOtherHeader(rows) ? 1 : 0) };
  }
  throw badInput(`${path}: ${failure}`);
}

/** Names that are not known here. A first row with a digit is a judgement, if perhaps a faulty one. */
function hasOtherHeader([first]: readonly Row[]): boolean {
  return !/\d/.test(first!.cells.join());
}

function isJudgement({ cells }: Row): boolean {
  return Number.isFinite(gradeIn(byPosition(cells)[2] ?? ""));
}

function byPosition(cells: readonly string[]): string[] {
  const width = widthOf(cells);
  if (width === 4 && ROUND.test(cells[1]!)) return [cells[0]!, cells[2]!, cells[3]!];
  return width === 3 ? cells.slice(0, 3) : [];
}

function widthOf(cells: readonly string[]): number {
  return cells.findLastIndex(Boolean) + 1;
}
