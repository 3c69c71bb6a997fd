import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import prettyBytes from "pretty-bytes";
import { STAGES, type Stage } from "../../core/engine/results.ts";
import {
  blobName,
  type DictionaryInfo,
  type IndexInfo,
  MANIFEST_FILE,
  type Manifest,
  type ModelInfo,
} from "../../core/format/manifest.ts";
import { assetsOf, downloadBytes } from "../../core/inference/files.ts";
import { plural } from "../../core/util/plural.ts";
import { CLUSTER_CHUNKS, probesAmong } from "../../core/vectors/clusters.ts";
import { pack } from "../io/files.ts";
import type { Bundle } from "./bundle/write-bundle.ts";

/** The query that the estimates are for. */
const TYPICAL = { words: 3, hits: 10 };

interface BuildInfo {
  pages: number;
  /** The lines that say what was left out. */
  leftOut: string[];
  output: string;
  /** The bundle's path on the deployed site. */
  place: string;
  fromDisk?: boolean;
}

export async function describeBundle(
  bundle: Bundle,
  { pages, leftOut, output, place, fromDisk }: BuildInfo,
): Promise<string> {
  const { indexes } = bundle.manifest;
  const segments = indexes.flatMap((index) => index.segments);
  const language = segments
    .map(({ language, pageCount }) => (segments[1] ? `${language}: ${pageCount}` : language))
    .join(", ");
  const chunkCount = segments.reduce((sum, segment) => sum + segment.chunkCount, 0);
  const total = [...bundle.sizes.values()].reduce((sum, size) => sum + size, 0);
  const embedded = indexes[0]!.meaning ? ` Embedded ${plural(bundle.embeddedChunks, "new chunk")}.` : "";
  const columns = await Promise.all(indexes.map((index) => estimateDownloads(bundle, index, output)));
  const row = (name: string, cells: string[]) =>
    `  ${name.padEnd(8)}${cells.map((cell) => cell.padStart(8)).join(" ")}`;
  return [
    `Indexed ${plural(pages, "page")} (${language}) in ${plural(chunkCount, "chunk")}.${embedded}`,
    ...leftOut,
    `Wrote ${plural(bundle.sizes.size, "file")}, ${prettyBytes(total)}, to ${output}.`,
    "\nFor a first query, a visitor downloads about:",
    ...(indexes[1]
      ? [
          row(
            "",
            indexes.map(({ language }) => language),
          ),
        ]
      : []),
    ...STAGES.filter((stage) => columns.some((column) => column[stage])).map((stage, at) => {
      const remark = ["", " more", " more, only with the models switched on"][Math.min(at, 2)];
      return (
        row(
          stage,
          columns.map((column) => (column[stage] ? prettyBytes(column[stage]) : "-")),
        ) + remark
      );
    }),
    fromDisk
      ? "\nAdd to a page, with ../ before the address for each folder that it is in:"
      : "\nAdd to a page:",
    fromDisk
      ? `  <script src="${encodeURI(posix.join(place, "anywhere.js"))}"></script>`
      : `  <script type="module" src="${encodeURI(posix.join("/", place, "widget.js"))}"></script>`,
    "  <inkling-search></inkling-search>",
  ].join("\n");
}

export function describeModels({ models, runtimes }: Manifest, folder: string): string {
  const chosen = [models!.embedder, models!.reranker].filter((model) => model !== undefined);
  const bytes = (count: number) =>
    downloadBytes(chosen.slice(0, count).map((model) => assetsOf(model, "wasm", runtimes?.wasm)));
  const lines = chosen.map(
    ({ name }, at) => `  ${name}: ${prettyBytes(bytes(at + 1) - bytes(at))} to download`,
  );
  return [`Wrote the library and these models to ${folder}:`, ...lines].join("\n");
}

/** What each stage adds, on WASM, from a host that compresses scripts and JSON. */
async function estimateDownloads(
  { manifest, sizes }: Bundle,
  { segments, meaning, reranker, grammar }: IndexInfo,
  output: string,
): Promise<Partial<Record<Stage, number>>> {
  const { folder, terms, spellings, text, chunkCount, vectors } = segments[0]!;
  const size = (folder: string, number?: number) =>
    number === undefined ? 0 : sizes.get(blobName(folder, number))!;
  const some = (wanted: number, folder: string, first: number, length: number) =>
    Array.from({ length }, (_, at) => size(folder, first + at)).reduce((sum, bytes) => sum + bytes) *
    Math.min(1, wanted / length);
  const shards = (wanted: number, folder: string, { first, bounds }: DictionaryInfo) =>
    some(wanted, folder, first, bounds.length);
  const zipped = async (name: string) => (await pack(await readFile(join(output, name)))).length;
  const models = (...models: ModelInfo[]) =>
    downloadBytes(models.map((model) => assetsOf(model, "wasm", manifest.runtimes?.wasm, "as-needed")));

  let scripts = 0;
  for (const name of [
    "widget.js",
    "widget-panel.js",
    "search-worker.js",
    MANIFEST_FILE,
    grammar ?? [],
  ].flat())
    scripts += await zipped(name);
  const excerpts = some(TYPICAL.hits, folder, text.first, Math.ceil(chunkCount / text.chunksPerBlob));
  const keyword = scripts + shards(TYPICAL.words, folder, terms) + shards(1, folder, spellings) + excerpts;
  if (!meaning) return { keyword };
  const head = size(folder, vectors?.head);
  const clusters = vectors?.clusters && Math.ceil(chunkCount / CLUSTER_CHUNKS);
  return {
    keyword,
    instant:
      (clusters ? (head * probesAmong(clusters)) / clusters : head) +
      shards(TYPICAL.words, meaning.folder, meaning.words),
    model:
      (await zipped("wasm-worker.js")) +
      models(meaning.embedder) +
      (clusters ? head : 0) +
      size(folder, vectors?.tail) +
      size(meaning.folder, meaning.projection),
    ...(reranker && { rerank: models(meaning.embedder, reranker) - models(meaning.embedder) }),
  };
}
