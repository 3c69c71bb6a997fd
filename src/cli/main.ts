#!/usr/bin/env node
import { Command } from "commander";
import { version } from "../../package.json";
import { messageOf } from "../errors.ts";
import { addEval } from "./evaluate-site.ts";
import { addIndex } from "./index-site.ts";
import { addSearch } from "./search-site.ts";
import { addServe } from "./serve.ts";
import { terminal } from "./terminal.ts";
import { addModels } from "./write-models.ts";
import { addViewer } from "./write-viewer.ts";

const program = new Command("inkling")
  .description("Search by words and by meaning for static sites.")
  .version(version);
for (const add of [addIndex, addSearch, addEval, addModels, addViewer, addServe]) add(program);

program.parseAsync().catch((error) => {
  terminal.note(`inkling: ${messageOf(error)}`);
  process.exitCode = 1;
});
