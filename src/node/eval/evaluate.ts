/** Measuring each stage against judged queries, for `inkling eval`. */
import type { Stage } from "../../core/engine/results.ts";
import { type Estimate, estimate } from "./bootstrap.ts";
import { METRICS, type Metric, type Metrics, measure } from "./metrics.ts";
import type { Answered, Order, Trial } from "./trial.ts";

export type StageMetrics = Partial<Record<Stage, Metrics>>;

/** The figures of a set of queries. */
export interface Group {
  queries: number;
  estimates: Partial<Record<Order, Record<Metric, Estimate>>>;
}

export interface Figures {
  overall: Group;
  /** Empty where the queries have no kinds. */
  byKind: Record<string, Group>;
}

export interface WorstQuery {
  query: string;
  kind?: string;
  /** At the last stage. */
  "ndcg@10": number;
  /** The first hit there. */
  top?: string;
  /** The relevant pages, best grade first, with their ranks from 1; `null` in a list that lacks the page. */
  pages: { id: string; grade: number; ranks: Record<string, number | null> }[];
}

export interface Evaluation extends Figures {
  queries: number;
  /** The stages' means alone. */
  stages: StageMetrics;
  kinds: Record<string, StageMetrics>;
  worst: WorstQuery[];
  /** Judged pages that the index lacks. */
  missing: string[];
}

export function evaluate({ stages, orders, answers, missing }: Trial, worstCount: number): Evaluation {
  const { overall, byKind } = figuresOf(answers, orders, (at, order) => metricsOf(answers[at]!, order));
  const meansOf = ({ estimates }: Group): StageMetrics =>
    recordOf(stages, (stage) => recordOf(METRICS, (metric) => estimates[stage]![metric].mean));
  return {
    queries: answers.length,
    stages: meansOf(overall),
    kinds: recordOf(Object.keys(byKind), (kind) => meansOf(byKind[kind]!)),
    overall,
    byKind,
    worst: worstOf(answers, stages.at(-1)!, [
      ...orders,
      ...(stages.includes("rerank") ? ["reranker" as const] : []),
    ]).slice(0, worstCount),
    missing,
  };
}

/** By how much one trial beats another. Each query is set against itself, which takes its own difficulty out of the interval. */
export function difference(ours: Trial, theirs: Trial): Figures {
  const shared = ours.orders.filter((order) => theirs.orders.includes(order));
  return figuresOf(ours.answers, shared, (at, order) => {
    const [a, b] = [ours, theirs].map(({ answers }) => metricsOf(answers[at]!, order));
    return recordOf(METRICS, (metric) => a![metric] - b![metric]);
  });
}

function metricsOf({ ranked, grades }: Answered, order: Order): Metrics {
  return measure(ranked[order] ?? [], grades);
}

function figuresOf(
  answers: readonly Answered[],
  orders: readonly Order[],
  metricsAt: (query: number, order: Order) => Metrics,
): Figures {
  const groupOf = (members: number[]): Group => ({
    queries: members.length,
    estimates: recordOf(orders, (order) => {
      const all = members.map((at) => metricsAt(at, order));
      return recordOf(METRICS, (metric) => estimate(all.map((metrics) => metrics[metric])));
    }),
  });
  const all = [...answers.keys()];
  const kinds = [...new Set(answers.flatMap(({ kind }) => kind ?? []))];
  return {
    overall: groupOf(all),
    byKind: recordOf(kinds, (kind) => groupOf(all.filter((at) => answers[at]!.kind === kind))),
  };
}

/** Those that are not answered perfectly, the worst first. */
function worstOf(
  answers: readonly Answered[],
  last: Stage,
  lists: (keyof Answered["ranked"])[],
): WorstQuery[] {
  return answers
    .map((answer) => {
      const { query, kind, grades, ranked } = answer;
      const pages = [...grades]
        .filter(([, grade]) => grade > 0)
        .sort((a, b) => b[1] - a[1])
        .map(([id, grade]) => ({
          id,
          grade,
          ranks: recordOf(lists, (list) => (ranked[list] ?? []).indexOf(id) + 1 || null),
        }));
      return { query, kind, "ndcg@10": metricsOf(answer, last)["ndcg@10"], top: ranked[last]![0], pages };
    })
    .filter((query) => query["ndcg@10"] < 1)
    .sort((a, b) => a["ndcg@10"] - b["ndcg@10"]);
}

function recordOf<Key extends string, Value>(
  keys: readonly Key[],
  valueAt: (key: Key) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, valueAt(key)])) as Record<Key, Value>;
}
