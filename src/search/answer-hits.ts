import type { Ranking } from "../ranking/pages.ts";
import type { WordWeights } from "./excerpt.ts";
import type { Run, Sources, Step } from "./pipeline.ts";
import type { Explanation, Hit, Results } from "./results.ts";

/** The answer of `search` and `stream`. */
export async function answerHits({
  sources,
  settings,
  query,
  weights,
  steps,
}: Run): Promise<Pick<Results, "hits" | "facets">> {
  const { limit, filter, sort, facets, sections } = settings;
  const { lists, pages: fused } = steps.at(-1)!;
  const leading = fused(limit);
  const clauses = lists.some(({ name }) => name === "keyword") ? query.clauses : [];
  const survey =
    (sort || facets) &&
    (await sources.engine((engine) =>
      engine.survey(leading, clauses, { depth: limit, filter, sort, facets }),
    ));
  const pages = survey?.pages ?? leading;
  const hits = await readHits(sources, pages, weights, sections);
  if (settings.explain) {
    const explain = explainer(steps);
    for (const [at, hit] of hits.entries()) hit.explanation = explain(pages[at]!.page);
  }
  return { hits, ...(facets && { facets: survey!.facets }) };
}

export async function readHits(
  sources: Sources,
  pages: Ranking,
  weights: WordWeights,
  sections?: number,
): Promise<Hit[]> {
  const hits = await sources.engine((engine) => engine.hits(pages, weights, sections));
  for (const link of hits.flatMap((hit) => [hit, ...hit.sections])) link.url = sources.resolve(link.url);
  return hits;
}

function explainer(steps: readonly Step[]): (page: number) => Explanation {
  const orders = steps.map(({ stage, pages }) => ({ stage, ranking: pages() }));
  return (page) => {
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
    };
  };
}
