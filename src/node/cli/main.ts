#!/usr/bin/env node
import { messageOf } from "../../core/errors.ts";
import { terminal } from "../io/terminal.ts";
import { program } from "./program.ts";

program()
  .parseAsync()
  .catch((error) => {
    terminal.note(`inkling: ${messageOf(error)}`);
    process.exitCode = 1;
  });
