import type { Explanation, Hit, PipelineOptions } from "inkling-search";
import type { Trace } from "./trace.ts";

/** The word that marks a page which is held on top, and what it stands for. */
export const HOLDS: Record<NonNullable<Explanation["held"]>, { mark: string; reason: string }> = {
  pinned: { mark: "pin", reason: "the site's owner has pinned it for this query" },
  definition: { mark: "def", reason: "it defines the name that the query is" },
  exact: { mark: "exact", reason: "it has a rare identifier of the query, or the query as its title" },
  named: { mark: "name", reason: "it is the best page that has all the query's names" },
};

/** How the marks beside the pages add up to their places. */
export function Legend({ trace, fusion = "rrf" }: { trace?: Trace; fusion?: PipelineOptions["fusion"] }) {
  const { fused = [], reranked = [] } = trace?.lists ?? {};
  const explanations = [...fused, ...reranked].flatMap(({ explanation }) => explanation ?? []);
  const weights = Object.entries(weightsIn([...fused, ...reranked]));
  return (
    <ul aria-label="How places are given">
      <li>
        A line follows a page from list to list. K, M and R are its places by keyword, by meaning and by the
        reranker.{" "}
        {weights.length > 1 &&
          `${fusion === "rrf" ? "They" : "The scores behind them"} count as ${weights
            .map(([list, weight]) => `${letterOf(list)}\u00a0${weight.toFixed(2)}`)
            .join(", ")}.`}
      </li>
      {Object.entries(HOLDS)
        .filter(([hold]) => explanations.some(({ held }) => held === hold))
        .map(([hold, { mark, reason }]) => (
          <li key={hold}>
            <span class="held">{mark}</span> holds a page on top whatever its places: {reason}.
          </li>
        ))}
      {explanations.some(({ boost }) => boost) && <li>× is the owner's factor on a page's score.</li>}
      {!!trace?.latest?.unembedded && "meaning" in weightsIn(fused) && (
        <li>A file that has no vectors yet takes its K place for M too.</li>
      )}
    </ul>
  );
}

/** The weight of each list that brought any of these hits. */
export function weightsIn(hits: readonly Hit[] = []): Record<string, number> {
  const places = hits.flatMap(({ explanation }) => Object.entries(explanation?.lists ?? {}));
  return Object.fromEntries(places.map(([list, { weight }]) => [list, weight]));
}

export function letterOf(list: string): string {
  return list[0]!.toUpperCase();
}
