/** The commands. */
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { cacheFolder } from "../../src/node/indexer/bundle/write-bundle.ts";
import { packageFile } from "../../src/node/io/package-files.ts";
import { median, show, type Table } from "../figures.ts";
import { PIPELINE_MODEL } from "../pipeline.ts";
import { PAGEFIND_COMMAND } from "./contenders.ts";

const BATCH = 32;
const SAMPLED_BATCHES = 12;

export const INKLING = [process.execPath, packageFile("node/cli.js")];

/** Runs a command under GNU time. */
export function timed(...command: string[]): { s: number; MB: number } {
  const { status, stderr } = spawnSync("/usr/bin/time", ["-f", "%e %M", ...command], { encoding: "utf8" });
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  const [s, kilobytes] = stderr.trim().split("\n").pop()!.split(" ").map(Number);
  return { s: s!, MB: kilobytes! / 1000 };
}

function thrice(run: (round: number) => { s: number; MB: number }) {
  const runs = [1, 2, 3].map(run);
  return { s: median(runs.map(({ s }) => s)), MB: median(runs.map(({ MB }) => MB)) };
}

export function keywordIndexing(site: string, query: string): Table {
  const scratch = mkdtempSync(join(tmpdir(), "inkling-bench-"));
  const table = {
    Pagefind: thrice((round) =>
      timed(...PAGEFIND_COMMAND, site, "--output-path", join(scratch, `p${round}`)),
    ),
    "index --keyword-only": thrice((round) =>
      timed(...INKLING, "index", site, "--keyword-only", "--output", join(scratch, `i${round}`)),
    ),
    search: thrice(() => timed(...INKLING, "search", site, "--", query)),
    "search --up-to rerank": thrice(() =>
      timed(...INKLING, "search", site, "--up-to", "rerank", "--", query),
    ),
  };
  rmSync(scratch, { recursive: true });
  return show(`${site}: commands`, table);
}

/** The cold build has the downloads, and nothing converted or embedded. `page` is a file to edit. */
export async function fullIndexing(site: string, page: string, passages: readonly string[]): Promise<Table> {
  const scratch = mkdtempSync(join(tmpdir(), "inkling-bench-"));
  cpSync(join(cacheFolder({}), "downloads"), join(scratch, "cache/downloads"), { recursive: true });
  const index = () =>
    timed(...INKLING, "index", site, "--cache", join(scratch, "cache"), "--output", join(scratch, "out"));
  const cold = index();
  const original = readFileSync(join(site, page), "utf8");
  const edited = thrice((round) => {
    writeFileSync(join(site, page), original.replace(/<\/p>/i, ` This is edition number ${round}.</p>`));
    return index();
  });
  writeFileSync(join(site, page), original);
  rmSync(scratch, { recursive: true });
  const pipeline = { s: await pipelineSeconds(site, passages) };
  return show(`${site}: indexing with meaning`, {
    "pipeline in Node": pipeline,
    index: cold,
    "index after an edit": edited,
  });
}

/** Embedding alone, worked out from batches spread over the site. */
async function pipelineSeconds(site: string, passages: readonly string[]): Promise<number> {
  const { env, pipeline } = await import("@huggingface/transformers");
  Object.assign(env, { allowRemoteModels: false, localModelPath: resolve(site, "pipeline") });
  const embed = await pipeline("feature-extraction", PIPELINE_MODEL, { dtype: "q8" });
  const start = performance.now();
  for (let batch = 0; batch < SAMPLED_BATCHES; batch++) {
    const first = Math.floor((batch * (passages.length - BATCH)) / SAMPLED_BATCHES);
    await embed(passages.slice(first, first + BATCH), { pooling: "mean", normalize: true });
  }
  const seconds = (performance.now() - start) / 1000;
  await embed.dispose();
  return (seconds * passages.length) / (SAMPLED_BATCHES * BATCH);
}
