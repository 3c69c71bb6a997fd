import { badInput } from "../../core/errors.ts";
import type { Group } from "./evaluate.ts";
import { METRICS, type Metric } from "./metrics.ts";
import type { Order, Trial } from "./trial.ts";

export interface Threshold {
  order: Order;
  metric: Metric;
  least: number;
}

/** Reads `0.7`, `model=0.7`, `hit@5=0.9` or `model.hit@5=0.9`. The defaults are the last stage and nDCG. */
export function parseThreshold(
  text: string,
  { stages, orders }: Pick<Trial, "stages" | "orders">,
): Threshold {
  const refuse = (cause: string) => badInput(`The threshold "${text}" ${cause}`);
  const [, names, number] = /^(?:(.+)=)?(\d*\.?\d+)$/.exec(text.trim().toLowerCase()) ?? [];
  if (!number || Number(number) > 1)
    throw refuse("must end in a number from 0 to 1, as in 0.7 or model=0.7.");
  const threshold: Threshold = { order: stages.at(-1)!, metric: "ndcg@10", least: Number(number) };
  for (const name of names?.split(".") ?? []) {
    if (orders.includes(name as Order)) threshold.order = name as Order;
    else if (METRICS.includes(name as Metric)) threshold.metric = name as Metric;
    else throw refuse(`names ${name}, but this run measures ${orders.join(", ")}, by ${METRICS.join(", ")}.`);
  }
  return threshold;
}

/** A sentence for each threshold that is not reached. */
export function failuresOf(thresholds: readonly Threshold[], { estimates }: Group): string[] {
  return thresholds.flatMap(({ order, metric, least }) => {
    const { mean } = estimates[order]![metric];
    // A sum of floats may fall a hair short of the figure that it equals.
    return mean < least - 1e-9 ? `${metric} of ${order} is ${mean.toFixed(4)}, below ${least}.` : [];
  });
}
