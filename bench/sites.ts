import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { packageFile } from "../src/node/io/package-files.ts";

/** The manuals, from Debian's git-doc, postgresql-doc-15 and linux-doc-6.1. */
const SOURCES = {
  git: "/usr/share/doc/git-doc",
  postgres: "/usr/share/doc/postgresql-doc-15/html",
  linux: "/usr/share/doc/linux-doc-6.1/html",
};

export type Manual = keyof typeof SOURCES;
/** Those with judged queries. */
export const MANUALS: Manual[] = ["postgres", "git"];

export function inkling(...args: string[]): string {
  return execFileSync(process.execPath, [packageFile("node/cli.js"), ...args], {
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: ["ignore", "pipe", "inherit"],
  });
}

/** Copies a manual out of the system's folders, and returns the copy. */
export function copyOf(manual: Manual): string {
  if (!existsSync(SOURCES[manual]))
    throw new Error(`${SOURCES[manual]} is missing. Install its Debian package.`);
  const site = `.cache/bench/${manual}`;
  if (!existsSync(site)) cpSync(SOURCES[manual], site, { recursive: true, verbatimSymlinks: true });
  return site;
}

export function indexedManual(manual: Manual): string {
  const site = copyOf(manual);
  inkling("index", site);
  return site;
}

/** Judged queries and collections are not part of the repository. */
export const DATA_OPTION = { data: { type: "string", default: "../shared/data" } } as const;

export function queriesFile(data: string, manual: Manual): string {
  const path = `${data}/sites/${manual}.jsonl`;
  if (!existsSync(path)) throw new Error(`${path} is missing. Give the folder of judged data with --data.`);
  return path;
}
