import { mkdirSync, rmSync } from "node:fs";
import { SCRATCH } from "./cli.ts";

export default function setup() {
  mkdirSync(SCRATCH, { recursive: true });
  return () => rmSync(SCRATCH, { recursive: true, force: true });
}
