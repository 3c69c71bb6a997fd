import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addCodeScores, codeTable, signBits } from "../src/meaning/codes.ts";
import { dot, unit } from "../src/meaning/vectors.ts";
import { addWordVector, encodeWordVector } from "../src/meaning/word-vector.ts";
import { STAGES } from "../src/search/results.ts";
import { concat } from "../src/store/bytes.ts";
import { idsOf, manifestOf, search } from "./support/cli.ts";
import { holds } from "./support/property.ts";
import { HELP_PAGES, HELP_SITE, NPM_SITE } from "./support/sites.ts";

const vectorOf = (length) =>
  fc.noBias(
    fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: length, maxLength: length }).map(unit),
  );

test("scoring codes by table equals the dot product with their signs", () => {
  holds(
    fc.property(vectorOf(56), fc.array(vectorOf(56)), (query, vectors) => {
      const scores = new Float32Array(vectors.length);
      addCodeScores(scores, concat(vectors.map(signBits)), codeTable(query));
      for (const [at, vector] of vectors.entries()) {
        expect(scores[at]).toBeCloseTo(
          dot(
            query,
            vector.map((value) => (value > 0 ? 1 : -1)),
          ),
          4,
        );
      }
    }),
  );
});

test("four bits a component keep a word vector's direction and length", () => {
  holds(
    fc.property(vectorOf(128), (vector) => {
      const sum = new Float32Array(128);
      addWordVector(sum, encodeWordVector(vector));
      expect(dot(vector, unit(sum))).toBeGreaterThan(0.99);
      expect(dot(sum, sum)).toBeCloseTo(1, 0);
    }),
  );
});

describe("on a small site", () => {
  test.each(STAGES)("an error code puts its page first at %s", async (stage) => {
    const results = await search(HELP_SITE, "ERR_4021", "--up-to", stage);
    expect(results.stage).toBe(stage);
    expect(idsOf(results).slice(0, 2)).toEqual(["errors/4021.html", "errors/4012.html"]);
  });

  test('"my screen is frozen" finds "Application not responding" from instant on, with no word in common', async () => {
    const query = "my screen is frozen";
    expect(HELP_PAGES["not-responding.html"]).not.toMatch(/\b(my|screen|is|frozen)\b/i);
    expect(idsOf(await search(HELP_SITE, query, "--up-to", "keyword"))).not.toContain("not-responding.html");
    for (const stage of STAGES.slice(1)) {
      expect((await search(HELP_SITE, query, "--up-to", stage)).hits[0].title, stage).toBe(
        "Application not responding",
      );
    }
  });
});

describe("on npm's manual, which is large enough for codes", () => {
  test("the index has a projection", () => {
    expect(manifestOf(NPM_SITE).indexes[0].meaning.projection).toBeTypeOf("number");
  });

  test.each(STAGES.slice(1))("words that the manual never uses find their subject at %s", async (stage) => {
    const query = "hackers malware";
    expect(idsOf(await search(NPM_SITE, query, "--up-to", "keyword"))).toEqual([]);
    expect(idsOf(await search(NPM_SITE, query, "--up-to", stage, "--limit", "3"))).toContain(
      "commands/npm-audit.html",
    );
  });
});
