import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkConfig } from "../../../src/node/config/check-config.ts";
import { loadConfig } from "../../../src/node/config/load-config.ts";
import { folderOf } from "../../support/cli.ts";
import { holds } from "../../support/property.ts";

test("a model's folder is found from the file, and a name on the hub stays one", async () => {
  const config = {
    embedder: "models/own",
    reranker: "acme/reranker",
    sharedModels: { folder: "shared", url: "/m/" },
  };
  const folder = folderOf({ "a.json": JSON.stringify(config), "models/own/config.json": "{}" });
  expect(await loadConfig(join(folder, "a.json"))).toEqual({
    embedder: join(folder, "models/own"),
    reranker: "acme/reranker",
    sharedModels: { folder: join(folder, "shared"), url: "/m/" },
  });
});

test.each([
  [[], "The configuration must be an object, not []."],
  [{ "keyword-only": true }, '"keyword-only" is not an option. Did you mean "keywordOnly"?'],
  [{ root_selector: "main" }, 'Did you mean "content"?'],
  [{ colour: 1 }, "The options are site, output,"],
  [{ keywordOnly: "false" }, 'keywordOnly must be true or false, not "false".'],
  [{ exclude: "blog/**" }, 'exclude must be a list, not "blog/**".'],
  [{ keep: ["noindex", "drafts"] }, "keep[1] must be one of noindex, redirect, generated"],
  [{ language: "English" }, "language must be a language tag"],
  [{ synonyms: ["car", "auto"] }, 'synonyms[0] must be a list of at least 2, not "car".'],
  [{ boosts: { "api/**": 0 } }, 'boosts["api/**"] must be a number above 0, not 0.'],
  [{ pins: { " ": "a.html" } }, "A key of pins must be a string that is not empty"],
  [{ versions: ["v1"] }, "versions must be an object"],
  [{ sharedModels: { folder: "m" } }, "sharedModels.url must be a string"],
  [{ sharedModels: { folder: "m", URL: "m" } }, 'Did you mean "sharedModels.url"?'],
])("%j is refused", (config, message) => {
  expect(() => checkConfig(config)).toThrow(message);
});

test("any value is either taken as it is or refused by its name", () => {
  const key = fc.constantFrom(
    "site",
    "keep",
    "versions",
    "synonyms",
    "boosts",
    "pins",
    "reranker",
    "sharedModels",
    "__proto__",
  );
  const outcomes = new Set();
  holds(
    fc.property(key, fc.jsonValue(), (key, value) => {
      const config = { [key]: value };
      try {
        expect(checkConfig(config)).toEqual(config);
        outcomes.add("taken");
      } catch (error) {
        expect(error).toMatchObject({ code: "bad-input", message: expect.stringContaining(key) });
        outcomes.add("refused");
      }
    }),
  );
  expect([...outcomes].sort()).toEqual(["refused", "taken"]);
});

test("the manual's example is a valid file", async () => {
  const [, source] = /```ts\n([^`]+)```/.exec(readFileSync("docs/indexing.md", "utf8"));
  expect(await loadConfig(join(folderOf({ "a.ts": source }), "a.ts"))).toHaveProperty("pins");
});
