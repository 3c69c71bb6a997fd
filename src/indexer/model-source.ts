import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InklingError, messageOf } from "../errors.ts";
import type { ReadModelFile } from "../models/convert/convert.ts";
import { fingerprint, readIfThere, replaceFile } from "./files.ts";
import type { Reporter } from "./reporter.ts";

export const DEFAULT_MODELS = {
  english: "sentence-transformers/all-MiniLM-L6-v2",
  multilingual: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
  reranker: "cross-encoder/ms-marco-MiniLM-L6-v2",
};

const PINNED_REVISIONS: Record<string, string> = {
  [DEFAULT_MODELS.english]: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
  [DEFAULT_MODELS.multilingual]: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
  [DEFAULT_MODELS.reranker]: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
  "cross-encoder/ms-marco-TinyBERT-L2-v2": "81d1926f67cb8eee2c2be17ca9f793c7c3bd20cc",
};

/** Smaller files come too quickly to need a progress bar. */
const LARGE_FILE_BYTES = 2_000_000;

export interface ModelSource {
  /** Goes into the public manifest, so it is never a path. */
  name: string;
  /** Changes when the files do. */
  identity: string;
  read: ReadModelFile;
}

/** `model` is a folder, or `owner/name` on the hub, with an optional `@revision`. */
export function modelSource(model: string, cache: string, reporter: Reporter): ModelSource {
  if (statSync(model, { throwIfNoEntry: false })?.isDirectory()) return folderSource(resolve(model));
  const [, name, revision] = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(.+))?$/.exec(model) ?? [];
  if (!name)
    throw new InklingError(
      "bad-input",
      `The model "${model}" is neither a folder nor owner/name on the hub.`,
    );
  return hubSource(name, revision ?? PINNED_REVISIONS[name] ?? "main", cache, reporter);
}

function folderSource(folder: string): ModelSource {
  const stamps = ["", "onnx", "1_Pooling"]
    .map((inner) => join(folder, inner))
    .filter(existsSync)
    .flatMap((inner) => readdirSync(inner).map((file) => join(inner, file)))
    .map((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return `${path} ${stats?.size} ${stats?.ctimeMs}`;
    });
  return { name: "local", identity: fingerprint(stamps), read: (path) => readIfThere(join(folder, path)) };
}

function hubSource(name: string, revision: string, cache: string, reporter: Reporter): ModelSource {
  const { HF_ENDPOINT, HF_TOKEN } = process.env;
  const hub = (HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");

  const download = async (path: string) => {
    const headers: HeadersInit = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {};
    const response = await fetch(`${hub}/${name}/resolve/${encodeURIComponent(revision)}/${path}`, {
      headers,
    });
    // Every model has a config.json, so its absence means that there is no such model.
    if (response.status === 404 && path !== "config.json") return undefined;
    if (!response.ok) throw new Error(`status ${response.status}`);
    if (response.headers.get("content-type")?.startsWith("text/html"))
      throw new Error("the answer was a web page");
    const size = Number(response.headers.get("content-length"));
    const progress = size > LARGE_FILE_BYTES ? reporter.progress(`Downloading ${name}`, size) : undefined;
    const parts: Uint8Array[] = [];
    try {
      for await (const part of response.body!) {
        parts.push(part);
        progress?.advance(part.length);
      }
    } finally {
      progress?.end();
    }
    return Buffer.concat(parts);
  };

  const read = async (path: string) => {
    const cached = join(cache, "downloads", name, encodeURIComponent(`@${revision}`), path);
    const kept = await readIfThere(cached);
    if (kept) return kept;
    const bytes = await download(path).catch((error: Error) => {
      throw new InklingError(
        "network",
        `${path} could not be downloaded from ${hub} (${messageOf(error.cause ?? error)}). Check the name and ` +
          "the network, give a folder that holds the model instead, or index with --keyword-only.",
      );
    });
    if (bytes) await replaceFile(cached, bytes);
    return bytes;
  };
  return { name, identity: `${name}@${revision}`, read };
}
