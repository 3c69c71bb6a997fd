import type { Collection, Context, Hit, PipelineOptions, Results, Site, Stage } from "inkling-search";
import { messageOf } from "inkling-search/internal";
import { useLayoutEffect, useState } from "preact/hooks";
import { pause, SearchController, type Source } from "../shared/controller.ts";
import type { Problem } from "../shared/failure.tsx";

export const SHOWN_HITS = 7;
const SHOWN = { limit: SHOWN_HITS, sections: 1 };
/** The comparison and the context each rerank again, so they wait for the typing to end. */
const SETTLING_MS = 500;
/** The last query's lists stay this long, so that they do not flicker at every letter. */
const STALE_MS = 1000;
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
  /** Whether the last stage has answered. */
  isAnswered?: boolean;
  /** Whether nothing more will be added, since all is there or something has failed. */
  isDone?: boolean;
}

interface Question {
  open(): Promise<Site | Collection>;
  query: string;
  pipeline: PipelineOptions;
  upTo: Stage;
  fetchedBytes(): Promise<number | undefined>;
}

/** The trace of the latest question. `version` asks again when the documents, or whose they are, have changed. */
export function useTrace(question: Question, version: unknown): { shown?: Trace; problem?: Problem } {
  const { query, pipeline, upTo } = question;
  const [state, setState] = useState<{ shown?: Trace; problem?: Problem }>({});
  const [tries, setTries] = useState(0);
  useLayoutEffect(() => {
    if (!query.trim()) return setState({});
    const seen: Trace = { query, lists: {}, costs: {} };
    const earlier = state.shown?.query === query ? state.shown : undefined;
    const controller = new SearchController();
    setState(({ shown }) => ({ shown: shown && { ...shown, isDone: false } }));
    const stale = setTimeout(() => setState({ shown: structuredClone(seen) }), STALE_MS);
    controller.search([timedStages(question, seen, earlier)], async ({ results, isFinal, error, signal }) => {
      clearTimeout(stale);
      const show = (problem?: Problem) =>
        signal.aborted || setState({ shown: structuredClone(seen), problem });
      const fail = (error: unknown) => {
        seen.isDone = true;
        const headline = results ? "The search could not finish." : "The search failed.";
        show({ headline, cause: messageOf(error), retry: () => setTries((tries) => tries + 1) });
      };
      seen.latest = results;
      if (error) fail(error);
      else if (isFinal) await addExtras(question, seen, signal, show).catch(fail);
      else show();
    });
    return () => {
      clearTimeout(stale);
      controller.abort();
    };
  }, [query, pipeline, upTo, version, tries]);
  return state;
}

/** Runs a query as a page would, notes each stage's cost in `seen`, and between them asks for each retriever's own list. */
function timedStages(question: Question, seen: Trace, earlier?: Trace): Source {
  const { open, query, pipeline, upTo, fetchedBytes } = question;
  return async function* (signal) {
    const searcher = await open();
    signal.throwIfAborted();
    const options = { ...SHOWN, ...pipeline, upTo, signal, explain: true };
    let [before, start] = [await fetchedBytes(), performance.now()];
    for await (const results of searcher.stream(query, options)) {
      const [ms, after] = [performance.now() - start, await fetchedBytes()];
      const { stage, hits } = whole(results);
      const bytes = before === undefined || after === undefined ? undefined : after - before;
      // A query that is run again has already been paid for.
      seen.costs[stage] = { ms, bytes: earlier?.costs[stage]?.bytes ?? bytes };
      seen.lists[stage === "rerank" ? "reranked" : "fused"] = hits;
      seen.lists.keyword ??= await alone(question, "keyword", signal);
      if (stage === "instant" || stage === "model") seen.lists.meaning = await alone(question, stage, signal);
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
  const { open, query, pipeline, upTo } = question;
  const searcher = await open();
  // With an alpha of 0, the stream has passed over meaning's stages.
  if (upTo !== "keyword")
    seen.lists.meaning ??= await alone(question, upTo === "rerank" ? "model" : upTo, signal);
  seen.isAnswered = true;
  show();
  await pause(SETTLING_MS);
  seen.context = whole(await searcher.context(query, { ...pipeline, ...CONTEXT, upTo, signal }));
  show();
  const start = performance.now();
  const { hits } = whole(await searcher.search(query, { ...SHOWN, preset: "classic", upTo, signal }));
  Object.assign(seen, { classic: { hits, ms: performance.now() - start }, isDone: true });
  show();
}

/** The list of the one retriever that a stage adds. No page is held, so its places are those that the fusion counts. */
async function alone({ open, query }: Question, upTo: Stage, signal: AbortSignal): Promise<Hit[]> {
  const retrievers = [upTo === "keyword" ? "keyword" : "meaning"] as const;
  const options = { ...SHOWN, retrievers, holdExact: false, upTo, signal };
  return whole(await (await open()).search(query, options)).hits;
}

/** An answer that lacks something would pass for a list that has found nothing more. */
function whole<Answer extends Results | Context>(answer: Answer): Answer {
  if (answer.shortfall) throw new Error(answer.shortfall.message);
  return answer;
}
