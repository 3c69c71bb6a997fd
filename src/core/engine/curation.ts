import type { Analyser } from "../analysis/analyser.ts";
import type { Ranking } from "../ranking/pages.ts";
import { initialScores, type Scope } from "./scope.ts";
import type { Segments } from "./segments.ts";

/** A list has room to spare for this many copies of each page. */
const SPARE_DEPTH = 4;
const MAX_DEEPENING = 10;

/** Gives the entries their pages' boosts and duplicate clusters. */
export async function withCuration(segments: Segments, ranking: Ranking): Promise<Ranking> {
  const all = await segments.each(({ segment }) => segment.curated());
  if (!all.some(Boolean)) return ranking;
  return ranking.map((entry) => {
    const part = segments.partOf(entry.chunks[0]!.chunk);
    const { boosts, families: clusters } = all[segments.parts.indexOf(part)] ?? {};
    const cluster = clusters?.[entry.page - part.firstPage];
    return {
      ...entry,
      boost: boosts?.[entry.page - part.firstPage],
      duplicateCluster: cluster ? `${part.bundle} ${cluster}` : undefined,
    };
  });
}

/** Marks the pages that are pinned for any of these texts, and adds those that are missing but in scope. */
export async function withPins(
  segments: Segments,
  ranking: Ranking,
  texts: readonly string[],
  scope: Scope,
): Promise<Ranking> {
  const keyOf = (text: string, analyser: Analyser) =>
    analyser
      .tokens(text)
      .map(({ pieces }) => pieces[0]!.term)
      .join(" ");
  const pins = await segments.each(async ({ segment, firstPage }) => {
    const all = (await segment.curated())?.pins ?? [];
    const keys = all[0] ? texts.map((text) => keyOf(text, segment.analyser)) : [];
    return all
      .filter(([query]) => keys.includes(keyOf(query, segment.analyser)))
      .map(([, page, pin]) => ({ page: firstPage + page, pin }));
  });
  if (pins.flat().length === 0) return ranking;
  const [initial, starts] = await Promise.all([initialScores(segments, scope), segments.pageStarts()]);
  const entries = new Map(ranking.map((entry) => [entry.page, entry]));
  for (const { page, pin } of pins.flat()) {
    const chunk = starts[page]!;
    if (initial[chunk] === 0)
      entries.set(page, { page, score: 0, chunks: [{ chunk, score: 0 }], ...entries.get(page), pin });
  }
  return [...entries.values()];
}

/** A page's copies count once in the end, so with many of them a list must reach further down. */
export async function deepened(segments: Segments, scope: Scope): Promise<Scope> {
  if (scope.filter?.version !== undefined) return scope;
  const times = Math.ceil((await segments.mostDuplicates()) / SPARE_DEPTH);
  return { ...scope, depth: scope.depth * Math.min(times, MAX_DEEPENING) };
}
