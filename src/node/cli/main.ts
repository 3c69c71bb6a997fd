#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { messageOf } from "../../core/errors.ts";
import { terminal } from "../io/terminal.ts";
import { program } from "./program.ts";

// Most runs are short and fill every core, so that deep inlining costs more to compile than it saves.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=60");

program()
  .parseAsync()
  .catch((error) => {
    terminal.note(`inkling: ${messageOf(error)}`);
    process.exitCode = 1;
  });
