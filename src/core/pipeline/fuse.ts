import type { Stage } from "../engine/results.ts";
import { isClose, type SimilarityThresholds, withoutFaint } from "../ranking/closeness.ts";
import { fusePages } from "../ranking/fusion.ts";
import type { RankedPage, Ranking } from "../ranking/pages.ts";
import { meaningShare } from "../ranking/shares.ts";
import { usesMeaning } from "./options.ts";
import type { QueryState, StageResult } from "./state.ts";

/** Weighs the keyword list, this stage's list by meaning and the caller's lists, and judges whether any page is close. */
export function fused(
  state: QueryState,
  stage: Stage,
  near?: Ranking,
  thresholds?: SimilarityThresholds,
): StageResult {
  const { settings, query, text, ranking, custom } = state;
  const keyword = settings.holdExact ? ranking : ranking.map(unheld);
  const usesKeywords = settings.retrievers.includes("keyword");
  const share = usesKeywords ? (settings.alpha ?? meaningShare(query, keyword, stage === "model")) : 1;
  const meaning = near && thresholds && settings.dropFaint ? withoutFaint(near, keyword, thresholds) : near;
  const lists = [
    ...(usesKeywords
      ? [{ name: "keyword", ranking: keyword, weight: usesMeaning(settings) ? 1 - share : 1 }]
      : []),
    ...(meaning ? [{ name: "meaning", ranking: meaning, weight: share }] : []),
    ...custom,
  ];
  // To a model, one code is much like another.
  const isAnswered =
    custom.some(({ ranking }) => ranking.length > 0) ||
    (query.hasUnknownCode
      ? ranking.some(({ pin, definition }) => pin !== undefined || definition)
      : isClose(ranking, near, thresholds));
  return weighted(state, { stage, lists, isDistant: !isAnswered && text.trim() !== "" });
}

/** Gives the lists the caller's weights, and orders their pages by the chosen fusion. */
export function weighted({ settings, ranking }: QueryState, result: Omit<StageResult, "pages">): StageResult {
  const { weights, fusion } = settings;
  const weighed = result.lists
    .map((list) => ({ ...list, weight: weights?.[list.name] ?? list.weight }))
    .filter(({ weight }) => weight > 0);
  // Until the lists that carry the weight can be had, those that carry none are better than no answer.
  const lists = weighed.length > 0 ? weighed : result.lists.map((list) => ({ ...list, weight: 1 }));
  const pinned = ranking.filter(({ pin }) => pin !== undefined).map(unheld);
  return { ...result, lists, pages: (limit) => fusePages(lists, fusion, limit, pinned) };
}

/** Without the reasons for being held on top that the query gives. A pin stays. */
function unheld(entry: RankedPage): RankedPage {
  return { ...entry, exact: false, named: false, definition: undefined };
}
