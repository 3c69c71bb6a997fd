import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

export const EXPOSE_GC = "--js-flags=--expose-gc";
export const COLLECT_GARBAGE = 'gc({ type: "major", execution: "sync", flavor: "last-resort" })';

/** The private memory of Chromium's renderers, which hold pages and their workers: all, or one profile's. Linux only. */
export function rendererMegabytes(profile = ""): number {
  const pids = execFileSync("pgrep", ["-f", "--", `--type=renderer.*${profile}`], { encoding: "utf8" })
    .trim()
    .split("\n");
  const statuses = pids.map((pid) => `/proc/${pid}/status`).filter(existsSync);
  return statuses.reduce(
    (sum, path) => sum + Number(/RssAnon:\s*(\d+)/.exec(readFileSync(path, "utf8"))?.[1] ?? 0) / 1000,
    0,
  );
}
