import { codeOf, InklingError, messageOf } from "../errors.ts";
import type { Vector } from "../meaning/vectors.ts";
import {
  DEFAULT_K,
  fusePages,
  leadingChunks,
  meaningShare,
  rankByLogits,
  type WeightedRanking,
} from "../ranking/fusion.ts";
import type { Engine } from "./engine.ts";
import { type Results, type SearchOptions, STAGES, type Stage } from "./results.ts";

/** How many pages each list brings to the fusion. */
const LIST_DEPTH = 100;
const RERANK_DEPTH = 30;
/** No query needs more, and a pasted document should not stall the workers. */
const MAX_QUERY_LENGTH = 1000;

/** What the pipeline asks. Each may be in a worker. */
export interface Sources {
  engine<Value>(ask: (engine: Pick<Engine, keyof Engine>) => Promise<Value>): Promise<Value>;
  /** Why this index cannot reach the stage, if it cannot. */
  lacks(stage: Stage): string | undefined;
  loadModel(stage: ModelStage): Promise<void>;
  embed(query: string): Promise<Vector>;
  rerank(query: string, passages: string[], signal?: AbortSignal): Promise<number[]>;
}

export type ModelStage = "model" | "rerank";

export interface Plan extends SearchOptions {
  upTo: Stage;
  /** Whether to give the results of every stage, or only of the last. */
  everyStage: boolean;
}

/**
 * Runs a query through the stages. A failure of `keyword` is thrown; a later one ends the run with the results
 * of the stage before and a shortfall.
 */
export async function* runStages(sources: Sources, typed: string, plan: Plan): AsyncGenerator<Results> {
  const { upTo, everyStage, limit = 10, k = DEFAULT_K, signal } = plan;
  const depth = Math.max(LIST_DEPTH, limit);
  const text = typed.slice(0, MAX_QUERY_LENGTH);
  const stages = STAGES.slice(0, STAGES.indexOf(upTo) + 1);
  const willRun = (stage: Stage) => stages.includes(stage) && !sources.lacks(stage) && text.trim() !== "";
  // Downloads start early. Their failures are met, and reported, when their stage comes.
  const ignore = () => {};
  const prefetchMeaning = (withModel: boolean) =>
    sources.engine((engine) => engine.loadMeaning(text, withModel)).catch(ignore);
  if (!everyStage && willRun("instant")) prefetchMeaning(willRun("model"));

  const { query, weights, ranking } = await sources.engine((engine) => engine.byKeyword(text, depth));
  const withMeaning = async (embedding?: Vector): Promise<WeightedRanking[]> => {
    const near = await sources.engine((engine) => engine.byMeaning(query.words, embedding, depth));
    const share = meaningShare(query, embedding !== undefined);
    return [
      { ranking, weight: 1 - share },
      { ranking: near, weight: share },
    ];
  };
  const steps: Record<Stage, (before: WeightedRanking[]) => Promise<WeightedRanking[]>> = {
    keyword: async () => [{ ranking, weight: 1 }],
    instant: () => withMeaning(),
    model: async () =>
      withMeaning((await Promise.all([sources.embed(query.text), prefetchMeaning(true)]))[0]),
    async rerank(before) {
      const candidates = leadingChunks(before, k, RERANK_DEPTH);
      const chunks = candidates.map(({ chunk }) => chunk);
      const [passages] = await Promise.all([
        sources.engine((engine) => engine.windows(chunks, weights)),
        sources.loadModel("rerank"),
      ]);
      // A third list, not a new order: alone, the logits rank documentation worse than the first two lists do.
      return [
        ...before,
        {
          ranking: rankByLogits(candidates, await sources.rerank(query.text, passages, signal)),
          weight: 1,
        },
      ];
    },
  };

  const resultsOf = async (stage: Stage, lists: WeightedRanking[]): Promise<Results> => {
    signal?.throwIfAborted();
    const pages = fusePages(lists, k).slice(0, limit);
    const hits = await sources.engine((engine) => engine.hits(pages, weights, plan.sections));
    return { query: typed, ...(query.mended && { mendedQuery: query.text }), stage, hits };
  };

  let lists: WeightedRanking[] = [];
  let reached: (() => Promise<Results>) | undefined;
  for (const stage of stages) {
    signal?.throwIfAborted();
    let results: Results | undefined;
    try {
      const lack = sources.lacks(stage);
      if (lack) throw new InklingError("not-built", lack);
      const next = query.tokenCount > 0 ? await steps[stage](lists) : [];
      if (everyStage || stage === upTo) results = await resultsOf(stage, next);
      lists = next;
      reached = () => resultsOf(stage, next);
    } catch (error) {
      signal?.throwIfAborted();
      if (!reached) throw error;
      yield { ...(await reached()), shortfall: { stage, code: codeOf(error), message: messageOf(error) } };
      return;
    }
    if (results) yield results;
  }
}
