import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { siteOf, siteOn } from "../../../support/memory-site.ts";

const { source } = await siteOf(["Lanterns burn oil.", "Candles need a wick."]);

/** Searches a cold site, and aborts while the engine waits for its `nth` read. Gives how many reads it began later. */
async function readsAfterAbortAt(nth) {
  const searching = new AbortController();
  let [count, late] = [0, 0];
  const read = async (name) => {
    const isLast = ++count === nth;
    if (searching.signal.aborted) late++;
    await setImmediate();
    if (isLast) searching.abort();
    await setImmediate();
    return source.read(name);
  };
  const { ids } = await siteOn({ ...source, read });
  const outcome = await ids("lanterns wcik", { signal: searching.signal }).catch(({ name }) => name);
  for (let turn = 0; turn < 20; turn++) await setImmediate();
  const lateReads = late;
  // What was cut short must not spoil what the engine has kept.
  return { outcome, count, lateReads, next: [...(await ids("lanterns wcik"))].sort().join("") };
}

test("wherever a query is aborted, the engine begins no further read, and answers the next", async () => {
  const { count, outcome } = await readsAfterAbortAt(0);
  expect([count > 3, outcome.length]).toEqual([true, 2]);
  for (let nth = 1; nth <= count; nth++)
    expect(await readsAfterAbortAt(nth), `read ${nth}`).toMatchObject({
      outcome: "AbortError",
      lateReads: 0,
      next: "AB",
    });
});
