import { InklingError } from "../errors.ts";
import type { Reporter } from "../indexer/reporter.ts";
import { STAGES, type Stage } from "../search/results.ts";
import type { Site } from "../site/site.ts";
import type { JudgedQuery } from "./judgements.ts";
import { average, CUTOFF, type Metrics, measure } from "./metrics.ts";

export type StageMetrics = Partial<Record<Stage, Metrics>>;

export interface Evaluation {
  queries: number;
  stages: StageMetrics;
  /** The same for each kind of query, where the queries have kinds. */
  kinds: Record<string, StageMetrics>;
}

/** Measures each stage that the site has, through the same calls as a visitor's search. */
export async function evaluate(
  site: Site,
  queries: readonly JudgedQuery[],
  upTo: Stage,
  reporter: Reporter,
): Promise<Evaluation> {
  const stages = site.stages.slice(0, STAGES.indexOf(upTo) + 1);
  const rows: { kind?: string; metrics: StageMetrics }[] = [];
  const progress = reporter.progress(`Running ${queries.length} queries`, queries.length);
  try {
    for (const { query, kind, grades } of queries) {
      const metrics: StageMetrics = {};
      for await (const { stage, hits, shortfall } of site.stream(query, {
        upTo: stages.at(-1),
        limit: CUTOFF,
        sections: 1,
      })) {
        if (shortfall)
          throw new InklingError(shortfall.code, `The ${shortfall.stage} stage failed. ${shortfall.message}`);
        metrics[stage] = measure(
          hits.map(({ id }) => id),
          grades,
        );
      }
      rows.push({ kind, metrics });
      progress.advance(1);
    }
  } finally {
    progress.end();
  }

  const summarise = (chosen: typeof rows): StageMetrics =>
    Object.fromEntries(stages.map((stage) => [stage, average(chosen.map(({ metrics }) => metrics[stage]!))]));
  const kinds = [...new Set(rows.flatMap(({ kind }) => kind ?? []))];
  return {
    queries: rows.length,
    stages: summarise(rows),
    kinds: Object.fromEntries(
      kinds.map((kind) => [kind, summarise(rows.filter((row) => row.kind === kind))]),
    ),
  };
}
