import { checkConfig } from "../config/check-config.ts";
import { terminal } from "../io/terminal.ts";
import { writeModels as write } from "./bundle/write-bundle.ts";
import type { ModelOptions } from "./options.ts";
import { describeModels } from "./summary.ts";

/** Writes the library, the models and their runtime to a folder, for collections. */
export async function writeModels(
  folder: string,
  { reporter = terminal, ...options }: ModelOptions = {},
): Promise<{ summary: string }> {
  checkConfig({ ...options, output: folder });
  return { summary: describeModels(await write(folder, options, reporter), folder) };
}
