/** Options and parsers that several commands share. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { languageKey } from "../../core/analysis/language-tags.ts";
import { KEPT_KINDS } from "../../core/documents/document.ts";
import { POOLINGS } from "../../core/inference/card.ts";

export function withBundleOptions(command: Command): Command {
  return withModelOptions(command).option("--keyword-only", "skip meaning and the models");
}

export function withModelOptions(command: Command): Command {
  return command
    .option("--language <tag>", "the language of the text, which also picks the default models", languageTag)
    .option("--embedder <model>", "a folder, or owner/name[@revision] on the Hugging Face hub")
    .option("--reranker <model>", "the same, for the cross-encoder")
    .option("--no-reranker", "leave out the rerank stage")
    .option("--query-prefix <text>", "what the embedder expects before a query")
    .option("--passage-prefix <text>", "what the embedder expects before a passage")
    .addOption(
      new Option("--pooling <mode>", "how the embedder pools, if its files do not say").choices(POOLINGS),
    )
    .option("--cache <dir>", "where models and vectors are kept between builds");
}

export function keepOption(): Option {
  return new Option("--keep <kinds>", `keep what would be left out: ${KEPT_KINDS.join(",")}`).argParser(
    (text, earlier: string[] = []) => {
      const kinds = text.split(",").map((kind) => kind.trim());
      if (kinds.every((kind) => KEPT_KINDS.some((known) => known === kind))) return [...earlier, ...kinds];
      throw new InvalidArgumentError(`The kinds are ${KEPT_KINDS.join(", ")}.`);
    },
  );
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(
      `It must be a whole number from ${min} ${max < Infinity ? `to ${max}` : "up"}.`,
    );
  };
}

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

function languageTag(text: string): string {
  if (languageKey(text)) return text;
  throw new InvalidArgumentError("It must be a language tag, such as en or pt-BR.");
}
