import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { badInput } from "../../core/errors.ts";
import { attempt } from "../../core/util/attempt.ts";
import { fingerprint, readIfThere } from "../io/files.ts";
import type { Reporter } from "../io/reporter.ts";
import type { CacheFolder } from "./cache-folder.ts";
import type { ReadModelFile } from "./convert/model-files.ts";
import { hubSettings } from "./hub/environment.ts";
import { hubFiles } from "./hub/hub-files.ts";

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

export interface ModelSource {
  /** Goes into the public manifest, so it is never a path. */
  name: string;
  /** Changes when the files do. */
  identity: string;
  read: ReadModelFile;
}

/** `model` is a folder, or `owner/name` on the hub, with an optional `@revision`. */
export function modelSource(model: string, cache: CacheFolder, reporter: Reporter): ModelSource {
  if (statSync(model, { throwIfNoEntry: false })?.isDirectory()) return folderSource(resolve(model));
  const [, name, given] = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(.+))?$/.exec(model) ?? [];
  if (!name) throw badInput(`The model "${model}" is neither a folder nor owner/name on the hub.`);
  const revision = given ?? PINNED_REVISIONS[name] ?? "main";
  const read: ReadModelFile = async (path) =>
    hubFiles({ name, revision }, await hubSettings(), cache, reporter)(path);
  return { name, identity: `${name}@${revision}`, read };
}

function folderSource(folder: string): ModelSource {
  // Git's own files change at every `git status`.
  const within = (path: string) =>
    (attempt(() => readdirSync(path)) ?? []).flatMap((name) =>
      name.startsWith(".") ? [] : join(path, name),
    );
  const stamps = within(folder)
    .flatMap((path) => [path, ...within(path)])
    .map((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return `${path} ${stats?.size} ${stats?.ctimeMs}`;
    });
  return { name: "local", identity: fingerprint(stamps), read: (path) => readIfThere(join(folder, path)) };
}
