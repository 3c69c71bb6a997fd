#!/usr/bin/env node
import { messageOf } from "../errors.ts";
import { terminal } from "../node/terminal.ts";
import { program } from "./program.ts";

program()
  .parseAsync()
  .catch((error) => {
    terminal.note(`inkling: ${messageOf(error)}`);
    process.exitCode = 1;
  });
