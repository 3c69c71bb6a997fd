import { expect, test } from "vitest";
import { encodeJson } from "../../../../src/core/util/bytes.ts";
import { readCard } from "../../../../src/node/models/convert/card.ts";
import { jsonFiles } from "../../../../src/node/models/convert/model-files.ts";

async function cardOf(files, stated = {}, kind = "embedder") {
  const all = { "tokenizer.json": {}, ...files };
  const read = async (path) => all[path] && encodeJson(all[path]);
  const { card, isPoolingAssumed } = await readCard(jsonFiles(read), kind, 512, stated);
  return { ...card, isPoolingAssumed };
}
const pooled = (config, stated) => cardOf({ "1_Pooling/config.json": config }, stated);
const prompted = async (prompts, default_prompt_name, ...rest) =>
  Object.values(
    (await cardOf({ "config_sentence_transformers.json": { prompts, default_prompt_name } }, ...rest))
      .prefixes,
  );

test.each([
  [{ embedding_dimension: 384, pooling_mode: "mean", include_prompt: true }, "mean"],
  [{ pooling_mode: "cls" }, "cls"],
  [{ pooling_mode: ["cls"] }, "cls"],
  [{ pooling_mode: "mean_sqrt_len_tokens" }, "mean"],
  [{ pooling_mode: "mean", pooling_mode_cls_token: true }, "mean"],
  [{ pooling_mode_cls_token: true, pooling_mode_mean_tokens: false }, "cls"],
  [{ pooling_mode_cls_token: false }, "mean"],
])("%j pools by %s", async (config, pooling) => {
  expect(await pooled(config)).toMatchObject({ pooling, isPoolingAssumed: false, skipsPrefix: undefined });
});

test.each([
  [{ pooling_mode: "lasttoken" }, "lasttoken"],
  [{ pooling_mode: ["cls", "mean"] }, "cls and mean"],
  [{ pooling_mode_mean_tokens: true, pooling_mode_max_tokens: true }, "mean_tokens and max_tokens"],
])("%j is refused", async (config, modes) => {
  await expect(pooled(config)).rejects.toThrow(`It pools by ${modes},`);
});

test("the pooling is where the list of modules says, within the model", async () => {
  const at = (path) =>
    cardOf({
      "modules.json": [{ type: "a.Pooling", path }],
      [`${path}/config.json`]: { pooling_mode: "cls" },
    });
  expect((await at("pool")).pooling).toBe("cls");
  await expect(at("../pool")).rejects.toThrow("no folder of its own");
});

test("a stated pooling counts for more than the files, and without either the mean is assumed", async () => {
  expect((await pooled({ pooling_mode: "max" }, { pooling: "cls" })).pooling).toBe("cls");
  expect(await cardOf({}, { pooling: "cls" })).toMatchObject({ pooling: "cls", isPoolingAssumed: false });
  expect(await cardOf({})).toMatchObject({ pooling: "mean", isPoolingAssumed: true });
});

test.each([
  [{ query: "q", corpus: "c" }, null, ["q", "c"]],
  [{ passage: "p", document: "d" }, null, ["", "d"]],
  [{ query: "q", document: "", passage: "p" }, null, ["q", "p"]],
  [{ query: "", document: null, sts: "s" }, "sts", ["s", "s"]],
  [{ query: "q", sts: "s" }, "sts", ["q", "s"]],
  [{ query: "q", document: "" }, "query", ["q", ""]],
  [{ sts: "s" }, null, ["", ""]],
])("the prompts %j, by default %s, put %j before a query and a passage", async (prompts, name, prefixes) => {
  expect(await prompted(prompts, name)).toEqual(prefixes);
});

test("a stated prefix replaces a prompt, even by nothing, and a reranker has its default prompt alone", async () => {
  expect(await prompted({ query: "q", document: "d" }, null, { prefixes: { query: "" } })).toEqual(["", "d"]);
  expect(await prompted({ query: "q", document: "d", rank: "r" }, "rank", {}, "reranker")).toEqual(["r", ""]);
});
