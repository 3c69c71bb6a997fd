import { byScore } from "./pages.ts";
import { reciprocalRankFusion } from "./rrf.ts";

export interface Scored<Id> {
  id: Id;
  score: number;
}

/** Makes one list out of several. The ids are opaque, each list is best first, and a higher score is better. */
export type Fusion = <Id>(
  lists: readonly { name: string; weight: number; entries: readonly Scored<Id>[] }[],
) => Scored<Id>[];

export const FUSION_METHODS = ["rrf", "relative", "distribution"] as const;
export type FusionMethod = (typeof FUSION_METHODS)[number];

export function fusionBy(method: FusionMethod, k: number): Fusion {
  if (method === "relative") return byScaledScores((scores) => [scores.at(-1)!, scores[0]!]);
  if (method === "distribution") return byScaledScores(threeDeviations);
  return (lists) =>
    reciprocalRankFusion(
      lists.map(({ entries }) => entries.map(({ id }) => id)),
      { k, weights: lists.map(({ weight }) => weight) },
    );
}

/** Maps each list's range of scores onto 0 to 1, and adds them by weight. */
function byScaledScores(rangeOf: (bestFirst: number[]) => [low: number, high: number]): Fusion {
  return <Id>(lists: readonly { weight: number; entries: readonly Scored<Id>[] }[]) => {
    const sums = new Map<Id, number>();
    for (const { weight, entries } of lists) {
      const [low, high] = rangeOf(entries.map(({ score }) => score).sort((a, b) => b - a));
      for (const { id, score } of entries) {
        const scaled = high > low ? Math.min(1, Math.max(0, (score - low) / (high - low))) : 1;
        sums.set(id, (sums.get(id) ?? 0) + weight * scaled);
      }
    }
    return Array.from(sums, ([id, score]) => ({ id, score })).sort(byScore);
  };
}

function threeDeviations(scores: number[]): [number, number] {
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const deviation = Math.sqrt(scores.reduce((sum, score) => sum + (score - mean) ** 2, 0) / scores.length);
  return [mean - 3 * deviation, mean + 3 * deviation];
}
