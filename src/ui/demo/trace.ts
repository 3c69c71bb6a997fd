import type { Collection, Context, Hit, PipelineOptions, Results, Site, Stage } from "inkling-search";
import { pause, RERANK_PAUSE_MS } from "../shared/pause.ts";

export const SHOWN_HITS = 7;
/** The comparison and the context each rerank again, so they wait for the typing to end. */
const SETTLING_MS = 500;
const CONTEXT_TOKENS = 600;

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

export interface Question {
  searcher: Site | Collection;
  query: string;
  pipeline: PipelineOptions;
  upTo: Stage;
  fetchedBytes(): Promise<number | undefined>;
  signal: AbortSignal;
}

/** Runs a query as a page would, times each stage, and between them asks for each retriever's own list. */
export async function* trace({
  searcher,
  query,
  pipeline,
  upTo,
  fetchedBytes,
  signal,
}: Question): AsyncGenerator<Trace> {
  const seen: Trace = { query, lists: {}, costs: {} };
  const shared = { limit: SHOWN_HITS, sections: 1, signal };
  const alone = async (retriever: "keyword" | "meaning", upTo: Stage) =>
    (await searcher.search(query, { ...shared, retrievers: [retriever], upTo })).hits;

  const stages = searcher.stream(query, { ...shared, ...pipeline, upTo, explain: true });
  for (;;) {
    const [before, start] = [await fetchedBytes(), performance.now()];
    const { done, value: results } = await stages.next();
    if (done) break;
    const [ms, after] = [performance.now() - start, await fetchedBytes()];
    const { stage, hits, shortfall } = results;
    seen.latest = results;
    if (!shortfall) {
      seen.costs[stage] = {
        ms,
        bytes: before === undefined || after === undefined ? undefined : after - before,
      };
      seen.lists[stage === "rerank" ? "reranked" : "fused"] = hits;
      seen.lists.keyword ??= await alone("keyword", "keyword");
      if (stage === "instant" || stage === "model") seen.lists.meaning = await alone("meaning", stage);
    }
    yield structuredClone(seen);
    if (stage === "model") await pause(RERANK_PAUSE_MS);
  }
  // With an alpha of 0, the stream has passed over meaning's stages.
  if (upTo !== "keyword") seen.lists.meaning ??= await alone("meaning", upTo === "rerank" ? "model" : upTo);
  yield structuredClone(seen);

  await pause(SETTLING_MS);
  seen.context = await searcher.context(query, {
    ...pipeline,
    upTo,
    signal,
    maxTokens: CONTEXT_TOKENS,
    limit: 4,
  });
  yield structuredClone(seen);
  const start = performance.now();
  const { hits } = await searcher.search(query, { ...shared, preset: "classic", upTo });
  yield { ...seen, classic: { hits, ms: performance.now() - start }, isDone: true };
}
