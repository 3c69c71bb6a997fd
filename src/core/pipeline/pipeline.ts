import type { EngineCalls } from "../engine/engine.ts";
import type { WordWeights } from "../engine/excerpt.ts";
import { type Outcome, problemOf, STAGES, type Stage } from "../engine/results.ts";
import type { Scope } from "../engine/scope.ts";
import type { Query } from "../keyword/query.ts";
import {
  isClose,
  type Nearness,
  nearnessOfModel,
  nearnessOfWords,
  withoutFaint,
} from "../ranking/closeness.ts";
import { fusePages, type List, replaceOrder, withUnjudged } from "../ranking/fusion.ts";
import type { Ranking } from "../ranking/pages.ts";
import { meaningShare } from "../ranking/shares.ts";
import { unit, type Vector } from "../vectors/vectors.ts";
import { type Settings, usesMeaning } from "./options.ts";
import { rerankedList } from "./rerank.ts";

/** No query needs more, and a pasted document should not stall the workers. */
const MAX_QUERY_LENGTH = 1000;
/** As much as keywords or meaning have when they share alike. */
const OWN_RETRIEVER_WEIGHT = 0.5;

/** What the pipeline asks: one unchanging state of a site or collection, and its models. */
export interface Sources {
  engine: EngineCalls;
  /** Whether there is a word table. A collection has none, and so no `instant` stage. */
  hasInstant: boolean;
  /** Tells a collection's states apart. */
  version?: number;
  unembedded?: number;
  /** Rejects, with the reason, if the stage's data or model cannot be had. */
  prepare(stage: Exclude<Stage, "keyword">, needsModel: boolean): Promise<void>;
  /** Whether `embed` would start at once, on a model of our own. */
  isEmbedderLoaded: boolean;
  /** A vector for each index, or one for all. */
  embed(query: string): Promise<(Vector | undefined)[]>;
  /** The cosine that the embedder gives to unrelated texts, unless it is the caller's own. */
  unrelated(): number | undefined;
  rerank(query: string, passages: string[], signal?: AbortSignal): Promise<number[]>;
  /** Whether the reranker reads this chunk's language. By default it does. */
  canRerank?(chunk: number): boolean;
  /** Those that are searched, on a site that has several. */
  languages?: string[];
  /** What to ask if these have nothing. */
  wider?: Sources;
  /** Why the model stages may not run, though they exist. */
  refusal?: Outcome["shortfall"];
}

/** What one stage found. */
export interface Step {
  stage: Stage;
  lists: List[];
  isDistant: boolean;
  /** The lists as one order. */
  pages(limit?: number): Ranking;
}

/** A query's course so far, from which its answer is made. */
export interface Run {
  sources: Sources;
  settings: Settings;
  query: Query;
  scope: Scope;
  weights: WordWeights;
  steps: readonly Step[];
}

export interface Plan<Answer> {
  settings: Settings;
  upTo: Stage;
  /** A stage that is known to be out of reach, and is passed over. */
  shortfall?: Outcome["shortfall"];
  /** Whether to answer at every stage, or only at the last. */
  everyStage: boolean;
  answer(run: Run): Promise<Answer>;
}

/**
 * Runs a query through the stages. A failure of `keyword` is thrown; a later one ends the run with the answer
 * of the stage before and a shortfall.
 */
export async function* runStages<Answer>(
  sources: Sources,
  typed: string,
  plan: Plan<Answer>,
): AsyncGenerator<Answer & Outcome> {
  const { settings, upTo, everyStage } = plan;
  let { shortfall } = plan;
  const { signal, retrievers, fusion, reranker } = settings;
  const { engine } = sources;
  const reach = { depth: Math.max(settings.candidates, settings.limit), filter: settings.filter };
  const text = typed.slice(0, MAX_QUERY_LENGTH);
  const withMeaning = usesMeaning(settings);
  const applies = {
    keyword: true,
    instant: withMeaning && sources.hasInstant,
    model: withMeaning,
    rerank: true,
  };
  const stages = STAGES.slice(0, STAGES.indexOf(upTo) + 1).filter(
    (stage) => applies[stage] && stage !== shortfall?.stage,
  );

  // Where no stage is shown before the last, one call does more. What fails in it is met again when its stage comes.
  const ahead =
    everyStage || !text.trim()
      ? undefined
      : stages.findLast((stage) => stage === "instant" || stage === "model");
  const skipsInstant = ahead === "model" && applies.instant && !settings.explain;
  // Most queries reach the model as they were typed, so it can read them while the keywords are looked up.
  const early =
    ahead === "model" && !settings.vector && sources.isEmbedderLoaded
      ? sources.embed(text.trim())
      : undefined;
  early?.catch(() => {});

  const others = retrievers.filter((retriever) => typeof retriever !== "string");
  const [{ query, weights, ranking, chunkCount, problem, instant }, ...found] = await Promise.all([
    engine.byKeyword(text, reach, {
      verbatim: settings.verbatim,
      ahead: applies.instant ? ahead : undefined,
    }),
    ...others.map((retriever) => retriever.retrieve(text, { limit: reach.depth, signal })),
  ]);
  if (problem) shortfall ??= { stage: "keyword", ...problem };
  const scope = { ...reach, phrases: query.phrases, exclusions: query.exclusions };
  const run = { sources, settings, query, scope, weights };
  const own = await Promise.all(
    others.map(
      async ({ name }, at): Promise<List> => ({
        name,
        ranking: await engine.byIds(found[at]!, scope),
        weight: OWN_RETRIEVER_WEIGHT,
      }),
    ),
  );
  const keyword = settings.holdExact
    ? ranking
    : ranking.map((entry) => ({ ...entry, exact: false, named: false }));

  const stepOf = (stage: Stage, all: List[], isDistant: boolean): Step => {
    const lists = all
      .map((list) => ({ ...list, weight: settings.weights?.[list.name] ?? list.weight }))
      .filter(({ weight }) => weight > 0);
    return { stage, lists, isDistant, pages: (limit) => fusePages(lists, fusion, limit) };
  };
  const isBlank = query.tokenCount === 0 && !settings.vector;
  const retrieved = (stage: Stage, near?: Ranking, nearness?: Nearness): Step => {
    const share = retrievers.includes("keyword")
      ? (settings.alpha ?? meaningShare(query, keyword, stage === "model"))
      : 1;
    const kept = near && nearness && settings.dropFaint ? withoutFaint(near, keyword, nearness) : near;
    const lists = [
      ...(retrievers.includes("keyword")
        ? [{ name: "keyword", ranking: keyword, weight: withMeaning ? 1 - share : 1 }]
        : []),
      ...(kept ? [{ name: "meaning", ranking: kept, weight: share }] : []),
    ];
    // To a model, one code is much like another.
    const isAnswered =
      own.some(({ ranking }) => ranking.length > 0) ||
      (query.hasUnknownCode
        ? ranking.some(({ pin }) => pin !== undefined)
        : isClose(ranking, near, nearness));
    return stepOf(stage, [...lists, ...own], !isAnswered && text.trim() !== "");
  };
  const byMeaning = async (embeddings?: (Vector | undefined)[]) => {
    const near = await engine.byMeaning({ words: query.words, embeddings }, scope);
    if (!sources.unembedded || !retrievers.includes("keyword")) return near;
    return withUnjudged(
      near,
      keyword,
      await engine.haveVectors(keyword.map(({ chunks }) => chunks[0]!.chunk)),
    );
  };

  const take: Record<Stage, (before: Step) => Promise<Step>> = {
    keyword: async () => retrieved("keyword"),
    async instant() {
      await sources.prepare("instant", false);
      return retrieved("instant", instant ?? (await byMeaning()), nearnessOfWords(chunkCount));
    },
    async model() {
      const needsModel = !settings.vector && !isBlank;
      await Promise.all([
        sources.prepare("model", needsModel),
        needsModel && !early && engine.loadMeaning(text, true).catch(() => {}),
      ]);
      signal?.throwIfAborted();
      if (isBlank) return retrieved("model");
      if (settings.vector) return retrieved("model", await byMeaning([unit(settings.vector)]));
      const near = await byMeaning(
        await ((query.text === text.trim() && early) || sources.embed(query.text)),
      );
      const unrelated = sources.unrelated();
      return retrieved(
        "model",
        near,
        unrelated === undefined ? undefined : nearnessOfModel(unrelated, sources.hasInstant),
      );
    },
    async rerank(before) {
      const list = await rerankedList(run, before);
      if (!list) return { ...before, stage: "rerank" };
      const step = stepOf("rerank", [...before.lists, list], before.isDistant);
      if (settings.rerankOrder === "fuse") return step;
      return { ...step, pages: (limit) => replaceOrder(before.pages(), list.ranking).slice(0, limit) };
    },
  };

  const answerAfter = async (steps: Step[]): Promise<Answer & Outcome> => {
    signal?.throwIfAborted();
    return {
      query: typed,
      ...(query.mended !== undefined && { mendedQuery: query.mended }),
      ...(query.isCorrected && { corrected: true }),
      ...(steps.at(-1)!.isDistant && { distant: true }),
      ...(sources.languages && { languages: sources.languages }),
      stage: steps.at(-1)!.stage,
      ...(sources.unembedded !== undefined && { unembedded: sources.unembedded }),
      ...(shortfall && { shortfall }),
      ...(await plan.answer({ ...run, steps })),
    };
  };

  const steps: Step[] = [];
  for (const stage of stages) {
    signal?.throwIfAborted();
    if (stage === "instant" && skipsInstant) continue;
    let answer: (Answer & Outcome) | undefined;
    try {
      const step = await take[stage](steps.at(-1)!);
      if (stage === stages.at(-1) || (everyStage && step.lists.length > 0))
        answer = await answerAfter([...steps, step]);
      steps.push(step);
    } catch (error) {
      signal?.throwIfAborted();
      if (steps.length === 0) throw error;
      shortfall = { stage, ...problemOf(error) };
      if (stage === "model" && skipsInstant) {
        await take.instant(steps[0]!).then(
          (step) => steps.push(step),
          (error) => (shortfall = { stage: "instant", ...problemOf(error) }),
        );
      }
      // A caller's own reranker depends on none of what has failed.
      if (reranker && upTo === "rerank" && stage !== "rerank") continue;
      yield answerAfter(steps);
      return;
    }
    if (answer) yield answer;
  }
}
