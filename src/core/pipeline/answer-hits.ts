import type { Explanation, Results } from "../engine/results.ts";
import type { RankedPage, Ranking } from "../ranking/pages.ts";
import type { QueryState, StageResult } from "./state.ts";

/** The answer of `search` and `stream`. */
export async function answerHits(
  { sources, settings, query, scope, weights }: QueryState,
  steps: readonly StageResult[],
): Promise<Pick<Results, "hits" | "facets" | "shortfall">> {
  const { limit, sort, facets, sections } = settings;
  const { lists, pages: fused } = steps.at(-1)!;
  const leading = fused(limit);
  const clauses = lists.some(({ name }) => name === "keyword") ? query.clauses : [];
  const aggregate =
    (sort || facets) &&
    (await sources.engine.aggregate(leading, clauses, { ...scope, depth: limit, sort, facets }));
  const pages = aggregate?.pages ?? leading;
  const meant = lists.some(({ name }) => name === "meaning") ? query.words : undefined;
  const { hits, problem } = await sources.engine.hits(pages, { weights, sections, meant });
  if (settings.explain) {
    const explain = explainer(steps, !!sort);
    for (const [at, hit] of hits.entries()) if (hit) hit.explanation = explain(pages[at]!);
  }
  return {
    hits: hits.filter((hit) => hit !== undefined),
    ...(facets && { facets: aggregate!.facets }),
    ...(problem && { shortfall: { stage: "keyword", ...problem } }),
  };
}

function explainer(steps: readonly StageResult[], isSorted: boolean): (entry: RankedPage) => Explanation {
  const orders = steps.map(({ stage, pages }) => ({ stage, ranking: pages() }));
  return ({ page, held, boost = 1 }) => {
    const placeIn = (ranking: Ranking) => {
      const at = ranking.findIndex((entry) => entry.page === page);
      return at < 0 ? [] : [{ rank: at + 1, score: ranking[at]!.score }];
    };
    const lists = steps
      .at(-1)!
      .lists.flatMap(({ name, weight, ranking }) =>
        placeIn(ranking).map((place) => [name, { ...place, weight }]),
      );
    return {
      lists: Object.fromEntries(lists),
      steps: orders.flatMap(({ stage, ranking }) => placeIn(ranking).map((place) => ({ stage, ...place }))),
      ...(held && !isSorted && { held }),
      ...(boost !== 1 && { boost }),
    };
  };
}
