import { type Hit, type Results, STAGES } from "inkling-search";

/** Joins the results of separate indexes by rank, since their scores share no scale. Each keeps its own order. */
export function mergeResults(all: readonly Results[]): Results | undefined {
  if (all.length <= 1) return all[0];
  const found = all.filter(({ hits }) => hits.length > 0);
  // At equal ranks, the index that shows more of the query goes first.
  found.sort((a, b) => markedWords(b.hits[0]!) - markedWords(a.hits[0]!));
  // One index corrects a word that it lacks and the other has, or has only guesses.
  const close = found.filter(({ distant }) => !distant);
  const best = [close.filter(({ corrected }) => !corrected), close].find((some) => some.length > 0) ?? found;
  const ranked = best.flatMap(({ hits }) => hits.map((hit, rank) => ({ hit, rank })));
  // What is far from the whole query may still be the one place that has a word of it. It follows those that have more.
  for (const { hits } of found.filter((results) => !best.includes(results) && !results.corrected)) {
    const marked = hits.filter(({ marks }) => marks.length > 0);
    const start =
      marked[0] && best[0]!.hits.findLastIndex((hit) => markedWords(hit) > markedWords(marked[0]!));
    ranked.push(...marked.map((hit, rank) => ({ hit, rank: Math.max(0, start!) + rank })));
  }
  return {
    ...(best[0] ?? { query: all[0]!.query }),
    hits: ranked.sort((a, b) => a.rank - b.rank).map(({ hit }) => hit),
    stage: STAGES.findLast((stage) => all.some((results) => results.stage === stage))!,
    shortfall: all.find(({ shortfall }) => shortfall && shortfall.code !== "not-built")?.shortfall,
  };
}

function markedWords({ excerpt, marks }: Hit): number {
  return new Set(marks.map((span) => excerpt.slice(...span).toLowerCase())).size;
}
