import { execFile } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";

export const CLI = resolve("dist/node/cli.js");
/** Kept between runs: it holds the models. */
export const CACHE = resolve(".cache/test-models");
/** Removed after the run. */
export const SCRATCH = process.env.TEST_SCRATCH;

/** A reporter that says nothing. */
export const SILENT = { note() {}, progress: () => ({ advance() {}, end() {} }) };

export function run(args, { cli = CLI, env = {} } = {}) {
  return new Promise((done) => {
    const options = { env: { ...process.env, INKLING_CACHE: CACHE, ...env } };
    execFile(process.execPath, [cli, ...args], options, (error, stdout, stderr) =>
      done({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

/** Runs a command that must succeed, and returns what it printed. */
export async function inkling(...args) {
  const { code, stdout, stderr } = await run(args);
  if (code !== 0) throw new Error(`inkling ${args.join(" ")} ended with ${code}: ${stderr}`);
  return stdout;
}

export async function search(site, query, ...options) {
  return JSON.parse(await inkling("search", site, "--json", ...options, "--", query));
}

export function idsOf({ hits }) {
  return hits.map(({ id }) => id);
}

export function folderOf(files = {}, folder = mkdtempSync(join(SCRATCH, "folder-"))) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function fileOf(name, content) {
  return join(folderOf({ [name]: content }), name);
}

/** Each file under a folder, as base64. */
export function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(files.sort().map((path) => [path, readFileSync(join(folder, path), "base64")]));
}

/** A cache with the downloads, and nothing converted or embedded. */
export function coldCache() {
  const cache = folderOf();
  symlinkSync(join(CACHE, "downloads"), join(cache, "downloads"), "junction");
  return cache;
}

export function manifestOf(site) {
  return JSON.parse(readFileSync(join(site, "inkling/inkling.json"), "utf8"));
}
