import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { packageFile } from "../src/package-files.ts";

/** The manuals, from Debian's postgresql-doc-15 and git-doc. */
const SOURCES = { postgres: "/usr/share/doc/postgresql-doc-15/html", git: "/usr/share/doc/git-doc" };

export type Manual = keyof typeof SOURCES;
export const MANUALS = Object.keys(SOURCES) as Manual[];

export function inkling(...args: string[]): string {
  return execFileSync(process.execPath, [packageFile("node/cli.js"), ...args], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
}

/** Copies a manual out of the system's folders, indexes it with default settings, and returns the copy. */
export function indexedManual(manual: Manual): string {
  if (!existsSync(SOURCES[manual]))
    throw new Error(`${SOURCES[manual]} is missing. Install postgresql-doc-15 and git-doc.`);
  const site = `.cache/bench/${manual}`;
  if (!existsSync(site)) cpSync(SOURCES[manual], site, { recursive: true, verbatimSymlinks: true });
  inkling("index", site);
  return site;
}

/** The judged queries are not part of the repository. */
export function queriesFile(folder: string | undefined, manual: Manual): string {
  const path = `${folder ?? "../shared/data/sites"}/${manual}.jsonl`;
  if (!existsSync(path))
    throw new Error(`${path} is missing. Give the folder of judged queries with --queries.`);
  return path;
}
