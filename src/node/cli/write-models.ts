import type { Command } from "commander";
import type { ModelOptions } from "../indexer/options.ts";
import { writeModels } from "../indexer/write-models.ts";
import { printable } from "../io/terminal.ts";
import { withModelOptions } from "./arguments.ts";

export function addModels(program: Command): void {
  withModelOptions(program.command("models"))
    .description("write the library and the models alone, for an app that has only collections")
    .argument("<dir>", "a folder that the app serves")
    .action(async (folder: string, options: ModelOptions) =>
      console.log(printable((await writeModels(folder, options)).summary)),
    );
}
