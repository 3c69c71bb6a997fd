import { STAGES, type Stage } from "../../core/engine/results.ts";
import { badInput, InklingError } from "../../core/errors.ts";
import { answerHits } from "../../core/pipeline/answer-hits.ts";
import type { SearchOptions } from "../../core/pipeline/options.ts";
import type { QueryState, Sources, StageResult } from "../../core/pipeline/state.ts";
import { type Ranking, withoutDuplicates } from "../../core/ranking/pages.ts";
import type { Site } from "../../core/site/site.ts";
import type { Reporter } from "../io/reporter.ts";
import { matchPages } from "./judged-pages.ts";
import type { JudgedQuery } from "./metrics.ts";
import { CUTOFF } from "./metrics.ts";

/** Meaning alone: by the word table, and by the model. The `keyword` stage is keywords alone. */
const MEANING = { instant: "meaning-instant", model: "meaning-model" } as const;

/** An order of pages that is measured. */
export type Order = Stage | (typeof MEANING)[keyof typeof MEANING];

export interface Answered extends JudgedQuery {
  /** Pages' ids, best first. `reranker` is the cross-encoder's own order of what it was shown. */
  ranked: Partial<Record<Order | "reranker", string[]>>;
}

/** One configuration's answers to all of the queries. */
export interface Trial {
  stages: Stage[];
  orders: Order[];
  answers: Answered[];
  /** Judged pages that the index lacks. */
  missing: string[];
}

export function ordersOf(site: Site, upTo: Stage): Pick<Trial, "stages" | "orders"> {
  const stages = site.stages.slice(0, STAGES.indexOf(upTo) + 1);
  return { stages, orders: [...stages, ...stages.flatMap((stage) => meaningOf(stage) ?? [])] };
}

/** Runs each query once through a visitor's pipeline, and notes every list on the way. */
export async function runTrial(
  site: Site,
  judged: readonly JudgedQuery[],
  options: SearchOptions & { upTo: Stage },
  reporter: Reporter,
): Promise<Trial> {
  const ids = await site.pageIds();
  const { queries, missing } = matchPages(judged, ids);
  if (queries.every(({ grades }) => [...grades.keys()].every((id) => missing.includes(id)))) {
    throw badInput(
      `The index has none of the judged pages, such as "${missing[0]}". Its own are like "${ids[0]}".`,
    );
  }
  const { stages, orders } = ordersOf(site, options.upTo);
  const settings = { ...options, upTo: stages.at(-1), limit: CUTOFF, sections: 1 };
  const answer = listReader();

  const answers: Answered[] = [];
  const progress = reporter.progress(`Running ${queries.length} queries`, queries.length);
  try {
    for (const query of queries) {
      const ranked: Answered["ranked"] = {};
      for await (const { shortfall, lists } of site.run(query.query, settings, true, answer)) {
        if (shortfall)
          throw new InklingError(shortfall.code, `The ${shortfall.stage} stage failed. ${shortfall.message}`);
        for (const [name, list] of Object.entries(lists))
          ranked[name as keyof typeof lists] = list.filter((id) => id !== query.id);
      }
      // Where the options pass over a stage, a visitor still sees the one before.
      for (const [at, stage] of stages.entries()) ranked[stage] ??= ranked[stages[at - 1]!] ?? [];
      answers.push({ ...query, ranked });
      progress.advance(1);
    }
  } finally {
    progress.end();
  }
  return { stages, orders, answers, missing };
}

function meaningOf(stage: Stage): Order | undefined {
  return stage === "instant" || stage === "model" ? MEANING[stage] : undefined;
}

/** A stage's order is the hits that a visitor gets, and below them the rest of its candidates. */
function listReader() {
  const idsBySources = new Map<Sources, string[]>();
  return async (state: QueryState, stages: readonly StageResult[]) => {
    const ids = idsBySources.get(state.sources) ?? (await state.sources.engine.pageIds());
    idsBySources.set(state.sources, ids);
    const named = (ranking: Ranking) => withoutDuplicates(ranking).map(({ page }) => ids[page]!);
    const step = stages.at(-1)!;
    const listNamed = (name: string) => named(step.lists.find((list) => list.name === name)?.ranking ?? []);

    const answer = await answerHits(state, stages);
    const shown = answer.hits.map(({ id }) => id);
    const rest = shown.length < CUTOFF ? [] : named(step.pages());
    const lists: Answered["ranked"] = { [step.stage]: [...new Set([...shown, ...rest])] };
    const meaning = meaningOf(step.stage);
    if (meaning) lists[meaning] = listNamed("meaning");
    if (step.stage === "rerank") lists.reranker = listNamed("rerank");
    return { ...answer, lists };
  };
}
