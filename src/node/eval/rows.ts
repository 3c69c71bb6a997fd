import { type Info, parse } from "csv-parse/sync";

export interface Row {
  cells: string[];
  line: number;
}

/** The rows that are not empty, as a spreadsheet saves them. Throws where a quote is not closed. */
export function rowsOf(text: string, delimiter: string | string[]): Row[] {
  const records = parse(text.replace(/\r\n?/g, "\n").replace(/^"?sep=."?$/m, ""), {
    delimiter,
    info: true,
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
  }) as unknown as { record: string[]; info: Info }[];
  return records
    .map(({ record, info }) => ({ cells: record.map((cell) => cell.trim()), line: info.lines }))
    .filter(({ cells }) => cells.some(Boolean));
}

/** Where each of the columns is in a header, or -1. Their patterns see lower case, with spaces between words. */
export function columnsIn({ cells }: Row, columns: Record<string, RegExp>): number[] {
  const names = cells.map((cell) =>
    cell
      .toLowerCase()
      .replace(/[\s_*:-]+/g, " ")
      .trim(),
  );
  return Object.values(columns).map((pattern) => names.findIndex((name) => pattern.test(name)));
}

/** Whatever stands above a header is a title. The header may be repeated, as where files were joined. */
export function underHeader(
  rows: Row[],
  isHeader: (row: Row) => boolean,
): { header: Row; rows: Row[] } | undefined {
  const at = rows.findIndex(isHeader);
  const header = rows[at];
  return (
    header && { header, rows: rows.slice(at + 1).filter(({ cells }) => `${cells}` !== `${header.cells}`) }
  );
}

/** Not finite for a cell that holds no number. */
export function gradeIn(cell: string): number {
  return cell ? Number(cell.replace(",", ".").replace("−", "-")) : Number.NaN;
}
