#!/usr/bin/env node
import { messageOf } from "../errors.ts";
import { program } from "./program.ts";
import { terminal } from "./terminal.ts";

program()
  .parseAsync()
  .catch((error) => {
    terminal.note(`inkling: ${messageOf(error)}`);
    process.exitCode = 1;
  });
