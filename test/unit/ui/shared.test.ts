import { describe, expect, test } from "vitest";
import { SearchController } from "../../../src/ui/shared/controller.ts";
import { mergeResults } from "../../../src/ui/shared/merge-results.ts";
import { siteOf } from "../../support/memory-site.ts";

const named = (prefix, texts) => siteOf(texts.map((text, at) => ({ id: prefix + at, text })));
const manual = await named("m", ["Lanterns burn oil.", "Oil lanterns and wicks.", "Lanterns.", "Candles."]);
const own = await named("o", ["My zeppelin has lanterns.", "A lantorns is no typo here."]);
const sourceOf =
  ({ site }, query) =>
  (signal) =>
    site.stream(query, { signal, upTo: "keyword" });
const idsOf = (results) => results?.hits.map(({ id }) => id);

describe("the controller", () => {
  test("tells of the sources' results as one, and then of the end", async () => {
    const states = [];
    await new SearchController().search([sourceOf(manual, "zeppelin"), sourceOf(own, "zeppelin")], (state) =>
      states.push([idsOf(state.results), state.isFinal]),
    );
    expect(states).toEqual([
      [["o0"], false],
      [["o0"], true],
    ]);
  });

  test("says nothing of a search that a newer one has superseded, and aborts it", async () => {
    const [controller, heard, signals] = [new SearchController(), [], []];
    const search = (query) =>
      controller.search(
        [(signal) => signals.push(signal) && sourceOf(manual, query)(signal)],
        ({ results, error }) => heard.push(error ?? results.query),
      );
    await Promise.all([search("oil"), search("candles")]);
    expect([heard, signals.map(({ aborted }) => aborted)]).toEqual([
      ["candles", "candles"],
      [true, false],
    ]);
  });

  test("ends with a source's error beside the other's results", async () => {
    const states = [];
    await new SearchController().search([sourceOf(manual, 7), sourceOf(own, "zeppelin")], (state) =>
      states.push(state),
    );
    expect(states).toMatchObject([
      { isFinal: true, error: { code: "bad-input" }, results: { hits: [{ id: "o0" }] } },
    ]);
  });
});

describe("results of two indexes", () => {
  const merged = async (query) => {
    const all = [await manual.search(query), await own.search(query)];
    return { all, results: mergeResults(all) };
  };

  test("take turns, each in its own order", async () => {
    const { all, results } = await merged("lanterns ");
    const [first, ...rest] = idsOf(all[0]);
    expect(idsOf(results)).toEqual([first, "o0", ...rest]);
  });

  test("start with the one that shows more of the query", async () => {
    expect(idsOf((await merged("zeppelin lanterns ")).results)[0]).toBe("o0");
  });

  test("leave out one that corrected a word which the other has", async () => {
    const { all, results } = await merged("lantorns ");
    expect([all[0].corrected, results.corrected, idsOf(results)]).toEqual([true, undefined, ["o1"]]);
  });
});
