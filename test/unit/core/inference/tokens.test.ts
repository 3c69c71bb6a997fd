import * as transformers from "@huggingface/transformers";
import { expect, test, vi } from "vitest";
import { ModelTokens } from "../../../../src/core/inference/tokens.ts";

// Importing Transformers.js loads the native runtime.
vi.hoisted(() => Object.assign(process.env, { ORT_DISABLE_TELEMETRY: "1" }));

const PIECES = [..."abfohet[]SEPĠ", "he", "the", "Ġthe", "of"];
const [CLS, SEP, SPARE] = [20, 21, 22];
const idsOf = (...pieces) => pieces.map((piece) => PIECES.indexOf(piece));
const template = (...ids) =>
  ids.map((id) => ({ [id.length > 1 ? "SpecialToken" : "Sequence"]: { id, type_id: 0 } }));

/** Byte-level, and like ModernBERT's in that its special tokens are not in its vocabulary. */
function tokensOf(single = ["[CLS]", "A", "[SEP]"], card = {}) {
  const tokenizer = {
    added_tokens: [
      { id: CLS, content: "[CLS]", special: true },
      { id: SEP, content: "[SEP]", special: true },
      { id: SPARE, content: "[unused0]", special: false },
    ],
    normalizer: null,
    pre_tokenizer: { type: "ByteLevel", add_prefix_space: false },
    post_processor: {
      type: "TemplateProcessing",
      single: template(...single),
      pair: template("[CLS]", "A", "[SEP]", "B", "[SEP]"),
    },
    decoder: null,
    model: {
      type: "BPE",
      vocab: Object.fromEntries(PIECES.map((piece, id) => [piece, id])),
      merges: ["h e", "t he", "Ġ the", "o f"],
    },
  };
  return new ModelTokens(transformers, { tokenizer, tokenizerConfig: {}, maxTokens: 16, ...card });
}

test("texts are framed by special tokens that the vocabulary lacks, and a typed one is text", () => {
  const tokens = tokensOf();
  expect(tokens.text("", "of the").ids).toEqual([CLS, ...idsOf("of", "Ġthe"), SEP]);
  expect(tokens.pair("of", "[SEP]").ids).toEqual([CLS, ...idsOf("of"), SEP, ...idsOf(..."[SEP]"), SEP]);
  expect(tokens.pieceCount()).toBe(SPARE + 1);
});

test("one text need not be framed as a pair is", () => {
  expect(tokensOf(["A", "[SEP]"]).text("", "of").ids).toEqual([...idsOf("of"), SEP]);
});

test("a byte-level tokenizer's words are the pieces that follow a space", () => {
  const tokens = tokensOf();
  expect([tokens.vocabulary(), tokens.idsOfWord("the")]).toEqual([["the"], idsOf("Ġthe")]);
});

test("a prefix is left out of the pooling, with the token before it, only where the model asks", () => {
  const skipped = (prefix, card) => tokensOf(undefined, card).text(prefix, " the").skipped;
  expect([skipped("of"), skipped("of", { skipsPrefix: true }), skipped("", { skipsPrefix: true })]).toEqual([
    0, 2, 0,
  ]);
});
