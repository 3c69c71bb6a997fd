import type { Metadata } from "../documents/metadata.ts";
import { type Hit, type Outcome, type Results, STAGES, type Stage } from "../engine/results.ts";
import { check, codeOf, type ErrorCode, InklingError, problemOf } from "../errors.ts";
import { fusePages } from "../ranking/fusion.ts";
import { abortable, follow } from "../util/abortable.ts";
import { answerContext, type Context } from "./answer-context.ts";
import { answerHits } from "./answer-hits.ts";
import {
  type ContextOptions,
  type PipelineOptions,
  type SearchOptions,
  type Settings,
  settle,
} from "./options.ts";
import { runStages } from "./pipeline.ts";
import type { Answerer, Sources } from "./state.ts";

/** A page's vector says more of it than a dozen of its words do. */
const SIMILAR_ALPHA = 0.7;
/** How often a query starts again because what it was reading has been replaced. */
const MAX_RESTARTS = 20;

/** The questions that a site and a collection both answer. */
export abstract class Searcher<Meta = Metadata> {
  private latestStream: AbortController | undefined;

  protected constructor(private readonly pipeline: PipelineOptions) {
    settle(pipeline, {});
  }

  /** Resolves with the last stage's results. Searches do not cancel each other; pass a signal for that. */
  search(query: string, options: SearchOptions<Meta> = {}): Promise<Results<Meta>> {
    return lastOf(this.run(query, options, false, answerHits)) as Promise<Results<Meta>>;
  }

  /** Gives each stage's results as they come. A newer stream ends an older one, which then gives no more. */
  stream(query: string, options: SearchOptions<Meta> = {}): AsyncGenerator<Results<Meta>> {
    this.latestStream?.abort();
    this.latestStream = new AbortController();
    const results = this.run(query, { ...options, signal: this.latestStream.signal }, true, answerHits);
    return endingQuietly(results as AsyncGenerator<Results<Meta>>, this.latestStream, options.signal);
  }

  /** The best passages for a query, with their sources, within a budget of tokens. */
  context(query: string, options: ContextOptions<Meta> = {}): Promise<Context> {
    return lastOf(this.run(query, options, false, answerContext));
  }

  /** The documents most like this one. It needs no model. */
  async similar(
    id: string,
    options: Pick<SearchOptions<Meta>, "limit" | "filter" | "alpha" | "signal"> = {},
  ): Promise<Hit<Meta>[]> {
    check("The id", id, typeof id === "string", "a string");
    const settings = settle(this.pipeline, options as SearchOptions);
    const { limit, candidates, filter, fusion, alpha = SIMILAR_ALPHA, signal } = settings;
    const find = async function* (sources: Sources) {
      const { keyword, meaning } = await sources.engine.like(id, {
        depth: Math.max(candidates, limit),
        filter,
      });
      const lists = [
        { name: "keyword", ranking: keyword, weight: 1 - alpha },
        { name: "meaning", ranking: meaning, weight: alpha },
      ].filter(({ weight }) => weight > 0);
      const pages = fusePages(lists, fusion, limit);
      const { hits, problem } = await sources.engine.hits(pages, { weights: new Map(), sections: 1 });
      if (problem) throw new InklingError(problem.code, problem.message);
      yield { shortfall: undefined, hits };
    };
    return (await lastOf(this.pinned(find, { signal, languages: "all" }))).hits as Hit<Meta>[];
  }

  /** @internal The present state, for one query to read from start to end. */
  protected abstract pin(settings: Pick<Settings, "languages" | "signal">): Promise<Sources>;

  /** @internal Whether this failure came from reading a state that has since been replaced. */
  protected abstract isOutdated(sources: Sources, code: ErrorCode): Promise<boolean>;

  /** @internal The stage of a query that names none. */
  protected abstract defaultStage(settings: Settings): { upTo: Stage; shortfall?: Outcome["shortfall"] };

  /** @internal */
  async *run<Answer>(query: string, options: object, everyStage: boolean, answer: Answerer<Answer>) {
    check("The query", query, typeof query === "string", "a string");
    const settings = settle(this.pipeline, options as SearchOptions);
    const reachOf = () => (settings.upTo ? { upTo: settings.upTo } : this.defaultStage(settings));
    yield* this.pinned(async function* (sources) {
      const plan = { ...reachOf(), settings, everyStage, answer };
      if (!sources.wider) return yield* runStages(sources, query, plan);
      let last: (Answer & Outcome) | undefined;
      for await (last of runStages(sources, query, plan)) yield last;
      if (!last?.distant) return;
      const { refusal } = sources.wider;
      const isCapped = refusal && STAGES.indexOf(plan.upTo) >= STAGES.indexOf(refusal.stage);
      const widerPlan = {
        ...plan,
        everyStage: false,
        ...(isCapped && { upTo: "instant" as const, shortfall: refusal }),
      };
      try {
        const wider = await lastOf(runStages(sources.wider, query, widerPlan));
        if (!wider.distant) yield wider;
      } catch (error) {
        settings.signal?.throwIfAborted();
        yield { ...last, shortfall: { stage: "keyword" as const, ...problemOf(error) } };
      }
    }, settings);
  }

  private async *pinned<Item extends Pick<Outcome, "shortfall">>(
    read: (sources: Sources) => AsyncGenerator<Item>,
    { signal, languages }: Pick<Settings, "signal" | "languages">,
  ) {
    for (let restarts = 0; ; restarts++) {
      const sources = await abortable(this.pin({ languages, signal }), signal);
      const mustRestart = async (code?: ErrorCode) =>
        code && restarts < MAX_RESTARTS && (await abortable(this.isOutdated(sources, code), signal));
      try {
        const items = read(sources);
        for (;;) {
          const { done, value } = await abortable(items.next(), signal);
          if (done) return;
          if (await mustRestart(value.shortfall?.code)) break;
          signal?.throwIfAborted();
          yield value;
        }
      } catch (error) {
        if (!(await mustRestart(codeOf(error)))) throw error;
      }
    }
  }
}

async function lastOf<Item>(items: AsyncIterable<Item>): Promise<Item> {
  let last!: Item;
  for await (last of items);
  return last;
}

/** Only an abort that comes from the caller's `signal` is thrown. */
async function* endingQuietly<Item>(
  items: AsyncGenerator<Item>,
  stream: AbortController,
  signal?: AbortSignal,
): AsyncGenerator<Item> {
  const unfollow = follow(signal, stream);
  // A stream that its reader has left never gets to `finally`.
  stream.signal.addEventListener("abort", unfollow);
  try {
    yield* items;
  } catch (error) {
    if (error !== stream.signal.reason || error === signal?.reason) throw error;
  } finally {
    unfollow();
  }
}
