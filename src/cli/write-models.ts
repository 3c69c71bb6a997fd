import type { Command } from "commander";
import prettyBytes from "pretty-bytes";
import { type BundleOptions, writeModels } from "../indexer/write-bundle.ts";
import { assetsOf, downloadBytes } from "../models/files.ts";
import { withModelOptions } from "./arguments.ts";
import { printable, terminal } from "./terminal.ts";

export function addModels(program: Command): void {
  withModelOptions(program.command("models"))
    .description("write the library and the models alone, for an app that has only collections")
    .argument("<dir>", "a folder that the app serves")
    .action(writeModelsTo);
}

async function writeModelsTo(folder: string, options: BundleOptions): Promise<void> {
  const { models, runtimes } = await writeModels(folder, options, terminal);
  const chosen = [models!.embedder, models!.reranker].filter((model) => model !== undefined);
  const bytes = (count: number) =>
    downloadBytes(chosen.slice(0, count).map((model) => assetsOf(model, "wasm", runtimes?.wasm)));
  const lines = chosen.map(
    ({ name }, at) => `  ${name}: ${prettyBytes(bytes(at + 1) - bytes(at))} to download`,
  );
  console.log(printable([`Wrote the library and these models to ${folder}:`, ...lines].join("\n")));
}
