import { writeFileSync } from "node:fs";
import type { Table } from "../figures.ts";

const [LABELS, BARS, PANEL, ROW] = [110, 250, 430, 26];
const OURS = ["keyword", "instant"];

/** For each manual, a first query's bytes and time as bars. */
export function writeChart(path: string, byManual: Record<string, Table>): void {
  const rows = Object.entries(byManual).flatMap(([manual, table]) => [
    [manual] as const,
    ...Object.entries(table),
  ]);
  const panels = ["kB", "ms"].flatMap((unit, panel) => {
    const most = Math.max(...rows.map(([, figures]) => figures?.[unit] ?? 0));
    return rows.map(([name, figures], at) => {
      const [x, y] = [16 + panel * PANEL, 28 + at * ROW];
      if (!figures)
        return `<text x="${x}" y="${y}" font-weight="bold">${name}: ${panel ? "time" : "download"}</text>`;
      const width = Math.round((BARS * figures[unit]!) / most);
      return `<text x="${x + 12}" y="${y}">${name}</text>
<rect x="${x + LABELS}" y="${y - 14}" width="${width}" height="18" rx="3" fill="${OURS.includes(name) ? "#4f46e5" : "#9ca3af"}"/>
<text x="${x + LABELS + width + 6}" y="${y}">${Math.round(figures[unit]!)} ${unit}</text>`;
    });
  });
  writeFileSync(
    path,
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${2 * PANEL + 24} ${rows.length * ROW + 20}" font-family="sans-serif" font-size="14" fill="#111827">
<title>A first query, beside Pagefind</title><rect width="100%" height="100%" fill="#fff"/>
${panels.join("\n")}
</svg>\n`,
  );
}
