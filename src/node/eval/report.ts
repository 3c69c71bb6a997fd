/** An evaluation as text for a terminal. */
import type { Estimate } from "./bootstrap.ts";
import type { Evaluation, Figures, Group, WorstQuery } from "./evaluate.ts";
import { METRICS } from "./metrics.ts";

const MAX_MISSING_SHOWN = 10;
const MAX_PAGES_SHOWN = 3;

export interface Comparison extends Evaluation {
  /** What was compared with, in words. */
  name: string;
  /** The first configuration minus this one. */
  difference: Figures;
}

export interface Report extends Evaluation {
  comparison?: Comparison;
  /** The thresholds that were not reached. */
  failures: string[];
}

export function describeReport({ comparison, ...evaluation }: Report): string {
  const blocks = [
    ...tablesOf(evaluation, describeEstimate),
    "In brackets, 95% confidence intervals. The keyword stage is keywords alone, and meaning-* is meaning alone.",
    ...(evaluation.worst.length > 0 ? [describeWorst(evaluation.worst)] : []),
    ...describeMissing(evaluation.missing, "the index"),
  ];
  if (comparison) {
    blocks.push(
      `With ${comparison.name}:`,
      ...tablesOf({ overall: comparison.overall, byKind: {} }, describeEstimate),
      `Gain over ${comparison.name}, with * where the paired interval excludes 0:`,
      ...tablesOf(comparison.difference, describeGain),
    );
    const more = comparison.missing.filter((page) => !evaluation.missing.includes(page));
    blocks.push(...describeMissing(more, comparison.name));
  }
  return blocks.join("\n\n");
}

function tablesOf({ overall, byKind }: Figures, describe: (estimate: Estimate) => string): string[] {
  const table = (name: string, { queries, estimates }: Group) =>
    aligned([
      [`${name}${queries} ${queries === 1 ? "query" : "queries"}`, ...METRICS],
      ...Object.entries(estimates).map(([order, all]) => [
        order,
        ...METRICS.map((metric) => describe(all[metric])),
      ]),
    ]);
  return [table("", overall), ...Object.entries(byKind).map(([kind, group]) => table(`${kind}, `, group))];
}

function describeEstimate({ mean, low, high }: Estimate): string {
  return `${mean.toFixed(3)} [${low.toFixed(2)}, ${high.toFixed(2)}]`;
}

function describeGain({ mean, low, high }: Estimate): string {
  const signed = (value: number) => `${value < 0 ? "" : "+"}${value.toFixed(3)}`;
  return `${signed(mean)} [${signed(low)}, ${signed(high)}]${low > 0 || high < 0 ? "*" : ""}`;
}

function describeWorst(worst: readonly WorstQuery[]): string {
  const lists = Object.keys(worst[0]!.pages[0]!.ranks);
  const rows = worst.flatMap((judged) => {
    const { query, kind, top, pages } = judged;
    const facts = [kind, `ndcg@10 ${judged["ndcg@10"].toFixed(2)}`, top ? `first hit ${top}` : "no hits"];
    return [
      [`${JSON.stringify(query)} (${facts.filter(Boolean).join(", ")})`],
      ...pages
        .slice(0, MAX_PAGES_SHOWN)
        .map(({ id, ranks }) => [`  ${id}`, ...lists.map((list) => String(ranks[list] ?? "-"))]),
    ];
  });
  return aligned([["Worst queries, by their pages' ranks", ...lists], ...rows]);
}

function describeMissing(pages: readonly string[], where: string): string[] {
  if (pages.length === 0) return [];
  const shown = pages.slice(0, MAX_MISSING_SHOWN);
  if (pages.length > shown.length) shown.push(`and ${pages.length - shown.length} more`);
  return [[`Judged pages that are not in ${where}, and count as not found:`, ...shown].join("\n  ")];
}

/** A row of one cell runs across the columns. */
function aligned(rows: readonly string[][]): string {
  const widths = rows[0]!.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row.length > 1 ? row[column]!.length : 0), 0),
  );
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
