/**
 * The way of a query on the caller's thread: `lookUp` reads it and gets the keyword list, the stages of `stages.ts`
 * add their lists in turn, and an `Answerer` makes hits or passages of them. `Searcher` is its public face.
 */
import { type Outcome, STAGES, type Stage } from "../engine/results.ts";
import { problemOf } from "../errors.ts";
import { lookUp } from "./look-up.ts";
import type { Settings } from "./options.ts";
import { STAGE_TABLE } from "./stages.ts";
import type { Answerer, Sources, StageResult } from "./state.ts";

export interface Plan<Answer> {
  settings: Settings;
  upTo: Stage;
  /** A stage that is known to be out of reach, and is passed over. */
  shortfall?: Outcome["shortfall"];
  /** Whether to answer at every stage, or only at the last. */
  everyStage: boolean;
  answer: Answerer<Answer>;
}

/**
 * Runs a query through the stages. A failure of `keyword` is thrown; a later one ends the run with the answer
 * of the stage before and a shortfall.
 */
export async function* runStages<Answer>(
  sources: Sources,
  typed: string,
  { settings, upTo, shortfall, everyStage, answer }: Plan<Answer>,
): AsyncGenerator<Answer & Outcome> {
  const { signal, explain } = settings;
  const stages = STAGES.slice(0, STAGES.indexOf(upTo) + 1).filter(
    (stage) => stage !== shortfall?.stage && STAGE_TABLE[stage].applies(settings, sources),
  );
  const state = await lookUp(sources, typed, settings, everyStage ? [] : stages);
  const { query, problem } = state;
  if (problem) shortfall ??= { stage: "keyword", ...problem };

  const answerAfter = async (results: StageResult[]): Promise<Answer & Outcome> => {
    signal?.throwIfAborted();
    const { stage, isDistant } = results.at(-1)!;
    return {
      query: typed,
      ...(query.rewritten !== undefined && { mendedQuery: query.rewritten }),
      ...(query.isCorrected && { corrected: true }),
      ...(isDistant && { distant: true }),
      ...(sources.languages && { languages: sources.languages }),
      stage,
      ...(sources.unembedded !== undefined && { unembedded: sources.unembedded }),
      ...(shortfall && { shortfall }),
      ...(await answer(state, results)),
    };
  };

  // A stage that nobody would see is run only if the one that replaces it fails.
  const deferred = stages.filter(
    (stage) => !everyStage && !explain && stages.some((later) => STAGE_TABLE[later].replaces === stage),
  );
  let queue = stages.filter((stage) => !deferred.includes(stage));
  const results: StageResult[] = [];
  while (queue.length > 0) {
    signal?.throwIfAborted();
    const stage = queue.shift()!;
    const { run, replaces } = STAGE_TABLE[stage];
    let answered: (Answer & Outcome) | undefined;
    try {
      const result = await run(state, results.at(-1)!);
      const isShown = queue.length === 0 || (everyStage && result.lists.length > 0);
      if (isShown) answered = await answerAfter([...results, result]);
      results.push(result);
    } catch (error) {
      signal?.throwIfAborted();
      if (results.length === 0) throw error;
      // Missing pages matter more than a missing stage.
      if (shortfall?.stage !== "keyword") shortfall = { stage, ...problemOf(error) };
      const goesOn = queue.some((later) => STAGE_TABLE[later].isIndependent?.(settings));
      queue = [...deferred.filter((earlier) => earlier === replaces), ...(goesOn ? queue : [])];
      if (queue.length === 0) answered = await answerAfter(results);
    }
    if (answered) yield answered;
  }
}
