import { InklingError } from "../errors.ts";
import { type SearchOptions, STAGES } from "./results.ts";

/** Refuses what a caller without types might pass. */
export function checkSearch(query: string, { upTo, limit, sections, k }: SearchOptions): void {
  const check = (name: string, value: unknown, isFine: boolean, expected: string) => {
    if (!isFine)
      throw new InklingError("bad-input", `${name} must be ${expected}, not ${JSON.stringify(value)}.`);
  };
  check("The query", query, typeof query === "string", "a string");
  check("upTo", upTo, upTo === undefined || STAGES.includes(upTo), `one of ${STAGES.join(", ")}`);
  check("k", k, k === undefined || (Number.isFinite(k) && k >= 0), "a number from 0 up");
  for (const [name, count] of Object.entries({ limit, sections })) {
    const isCount = count === undefined || count === Infinity || (Number.isInteger(count) && count > 0);
    check(name, count, isCount, "a whole number from 1 up");
  }
}
