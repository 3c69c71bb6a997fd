/** Each judged page's grade; 0 is not relevant. */
export type Grades = ReadonlyMap<string, number>;

export interface JudgedQuery {
  query: string;
  /** In a test collection, where a query may itself be one of the documents. That one is no answer to it. */
  id?: string;
  kind?: string;
  grades: Grades;
}

export const CUTOFF = 10;

export const METRICS = ["ndcg@10", "recall@10", "mrr@10", "hit@5"] as const;
export type Metric = (typeof METRICS)[number];
export type Metrics = Record<Metric, number>;

/** nDCG has linear gain, as in trec_eval and BEIR. */
export function measure(ranked: readonly string[], grades: Grades): Metrics {
  const gains = ranked.slice(0, CUTOFF).map((id) => Math.max(0, grades.get(id) ?? 0));
  const ideal = [...grades.values()].filter((grade) => grade > 0).sort((a, b) => b - a);
  const dcg = (gains: number[]) =>
    gains.slice(0, CUTOFF).reduce((sum, gain, at) => sum + gain / Math.log2(at + 2), 0);
  const first = gains.findIndex((gain) => gain > 0);
  return {
    "ndcg@10": dcg(gains) / dcg(ideal),
    "recall@10": gains.filter((gain) => gain > 0).length / ideal.length,
    "mrr@10": first < 0 ? 0 : 1 / (first + 1),
    "hit@5": Number(first >= 0 && first < 5),
  };
}

export function hasRelevant(grades: Grades): boolean {
  return [...grades.values()].some((grade) => grade > 0);
}
