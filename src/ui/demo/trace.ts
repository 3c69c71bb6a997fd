import type { Collection, Context, Hit, PipelineOptions, Results, Site, Stage } from "inkling-search";
import { messageOf } from "inkling-search/internal";
import { useLayoutEffect, useState } from "preact/hooks";
import { pause, SearchController, type Source } from "../shared/controller.ts";

export const SHOWN_HITS = 7;
const SHOWN = { limit: SHOWN_HITS, sections: 1 };
/** The comparison and the context each rerank again, so they wait for the typing to end. */
const SETTLING_MS = 500;
const CONTEXT = { maxTokens: 600, limit: 4 };

export type ListName = "keyword" | "meaning" | "fused" | "reranked";

/** All that the demo shows of one query. */
export interface Trace {
  query: string;
  lists: Partial<Record<ListName, Hit[]>>;
  /** Without `bytes` where they cannot be told from those of a model's download. */
  costs: Partial<Record<Stage, { ms: number; bytes?: number }>>;
  latest?: Results;
  classic?: { hits: Hit[]; ms: number };
  context?: Context;
  isDone?: boolean;
}

interface Question {
  searcher: Site | Collection;
  query: string;
  pipeline: PipelineOptions;
  upTo: Stage;
  fetchedBytes(): Promise<number | undefined>;
}

/** The trace of the latest question. `version` asks again when the documents have changed. */
export function useTrace(question: Question, version: unknown): { shown?: Trace; problem?: string } {
  const { searcher, query, pipeline, upTo } = question;
  const [state, setState] = useState<{ shown?: Trace; problem?: string }>({});
  useLayoutEffect(() => {
    if (!query.trim()) return setState({});
    const seen: Trace = { query, lists: {}, costs: {} };
    const earlier = state.shown?.query === query ? state.shown : undefined;
    const controller = new SearchController();
    setState(({ shown }) => ({ shown: shown && { ...shown, isDone: false } }));
    controller.search([timedStages(question, seen, earlier)], async ({ results, isFinal, error, signal }) => {
      const show = () =>
        signal.aborted || setState({ shown: structuredClone(seen), problem: results?.shortfall?.message });
      const fail = (error: unknown) => signal.aborted || setState({ problem: messageOf(error) });
      seen.latest = results;
      if (error) fail(error);
      else if (isFinal) await addExtras(question, seen, signal, show).catch(fail);
      else show();
    });
    return () => controller.abort();
  }, [searcher, query, pipeline, upTo, version]);
  return state;
}

/** Runs a query as a page would, notes each stage's cost in `seen`, and between them asks for each retriever's own list. */
function timedStages(question: Question, seen: Trace, earlier?: Trace): Source {
  const { searcher, query, pipeline, upTo, fetchedBytes } = question;
  return async function* (signal) {
    const options = { ...SHOWN, ...pipeline, upTo, signal, explain: true };
    let [before, start] = [await fetchedBytes(), performance.now()];
    for await (const results of searcher.stream(query, options)) {
      const [ms, after] = [performance.now() - start, await fetchedBytes()];
      const { stage, hits, shortfall } = results;
      if (!shortfall) {
        const bytes = before === undefined || after === undefined ? undefined : after - before;
        // A query that is run again has already been paid for.
        seen.costs[stage] = { ms, bytes: earlier?.costs[stage]?.bytes ?? bytes };
        seen.lists[stage === "rerank" ? "reranked" : "fused"] = hits;
        seen.lists.keyword ??= await alone(question, "keyword", signal);
        if (stage === "instant" || stage === "model")
          seen.lists.meaning = await alone(question, stage, signal);
      }
      yield results;
      [before, start] = [await fetchedBytes(), performance.now()];
    }
  };
}

/** Adds what follows the stages: the context for a prompt, and the answer of the classic pipeline. */
async function addExtras(
  question: Question,
  seen: Trace,
  signal: AbortSignal,
  show: () => void,
): Promise<void> {
  const { searcher, query, pipeline, upTo } = question;
  // With an alpha of 0, the stream has passed over meaning's stages.
  if (upTo !== "keyword")
    seen.lists.meaning ??= await alone(question, upTo === "rerank" ? "model" : upTo, signal);
  show();
  await pause(SETTLING_MS);
  seen.context = await searcher.context(query, { ...pipeline, ...CONTEXT, upTo, signal });
  show();
  const start = performance.now();
  const { hits } = await searcher.search(query, { ...SHOWN, preset: "classic", upTo, signal });
  Object.assign(seen, { classic: { hits, ms: performance.now() - start }, isDone: true });
  show();
}

/** The list of the one retriever that a stage adds. */
async function alone({ searcher, query }: Question, upTo: Stage, signal: AbortSignal): Promise<Hit[]> {
  const retrievers = [upTo === "keyword" ? "keyword" : "meaning"] as const;
  return (await searcher.search(query, { ...SHOWN, retrievers, upTo, signal })).hits;
}
