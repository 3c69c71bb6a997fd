/** Which of a bundle's files the stages need. */
import type { Stage } from "../../core/engine/results.ts";
import { unpack } from "../../core/format/blobs.ts";
import {
  type Asset,
  addressOf,
  allAssets,
  assetsIn,
  filesOf,
  type Manifest,
  partsOf,
} from "../../core/format/manifest.ts";
import type { FileToSave } from "./save-files.ts";

/** The largest scripts, which only the models run. */
const MODEL_WORKERS = ["wasm-worker.js", "webgpu-worker.js"];

export function scriptsTo(upTo: Stage, manifest: Manifest): string[] {
  const hasModels = modelsTo(upTo, manifest).length > 0;
  return manifest.scripts.filter((name) => hasModels || !MODEL_WORKERS.includes(name));
}

export function blobsTo(upTo: Stage, manifest: Manifest, bundle: string): FileToSave[] {
  const data = filesOf(manifest).filter((name) => !manifest.scripts.includes(name));
  const dataBytes = Object.values(manifest.folders).reduce((sum, [, bytes]) => sum + bytes, 0);
  const sizes = new Map(data.map((name) => [name, dataBytes / data.length]));
  for (const asset of modelsTo(upTo, manifest))
    for (const name of partsOf(asset)) sizes.set(name, asset.bytes / asset.parts);
  return Array.from(sizes, ([name, bytes]) => ({
    url: new URL(addressOf(manifest, name), bundle).href,
    bytes,
    isIntact: (content) =>
      unpack(content, name).then(
        () => true,
        () => false,
      ),
  }));
}

function modelsTo(upTo: Stage, manifest: Manifest): Asset[] {
  if (upTo === "rerank") return allAssets(manifest);
  if (upTo !== "model") return [];
  const embedders = [...manifest.indexes.map(({ meaning }) => meaning?.embedder), manifest.models?.embedder];
  return [
    ...embedders.flatMap((model) => (model ? assetsIn(model) : [])),
    ...Object.values(manifest.runtimes ?? {}),
  ];
}
