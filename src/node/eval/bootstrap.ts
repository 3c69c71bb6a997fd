import { seededRandom } from "../../core/util/seeded-random.ts";

const RESAMPLES = 2000;
const CONFIDENCE = 0.95;

/** A mean, and the interval that holds the true one with 95% confidence. */
export interface Estimate {
  mean: number;
  low: number;
  high: number;
}

/** The percentile bootstrap. The same values always give the same interval. */
export function estimate(values: readonly number[]): Estimate {
  const { length } = values;
  const random = seededRandom();
  const means = new Float64Array(RESAMPLES).map(() => {
    let sum = 0;
    for (let drawn = 0; drawn < length; drawn++) sum += values[Math.floor(random() * length)]!;
    return sum / length;
  });
  means.sort();
  const tail = Math.floor((RESAMPLES * (1 - CONFIDENCE)) / 2);
  return {
    mean: values.reduce((sum, value) => sum + value, 0) / length,
    low: means[tail]!,
    high: means[RESAMPLES - 1 - tail]!,
  };
}
