/** The `inkling` command, with a file for each subcommand. */
import { Command } from "commander";
import { version } from "../../../package.json";
import { addEval } from "./evaluate-site.ts";
import { addIndex } from "./index-site.ts";
import { addInspect } from "./inspect-site.ts";
import { addSearch } from "./search-site.ts";
import { addServe } from "./serve.ts";
import { addModels } from "./write-models.ts";
import { addViewer } from "./write-viewer.ts";

export function program(): Command {
  const inkling = new Command("inkling")
    .description("Search by words and by meaning for static sites.")
    .version(version);
  for (const add of [addIndex, addInspect, addSearch, addEval, addModels, addViewer, addServe]) add(inkling);
  return inkling;
}
