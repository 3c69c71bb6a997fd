/** The stored format: one small manifest that names immutable blobs. docs/format.md describes the blobs. */
import { InklingError } from "../errors.ts";

export const FORMAT_VERSION = 1;
export const MANIFEST_FILE = "inkling.json";
/** Where in a site the bundle goes, unless told otherwise. */
export const BUNDLE_FOLDER = "inkling";

export interface Manifest {
  inkling: typeof FORMAT_VERSION;
  /** The site's root, relative to the bundle. */
  root: string;
  /** One for each language. */
  indexes: IndexInfo[];
  /** For collections, from `inkling models`. Without them, a collection uses the first index's. */
  models?: { embedder: ModelInfo; reranker?: ModelInfo };
  /** ONNX Runtime, where there is a model. */
  runtimes?: Record<Device, Asset>;
}

export interface IndexInfo {
  language: string;

  segments: SegmentInfo[];
  /** The language's common words, as keys. Such a word is never taken for a slip. */
  realWords?: DictionaryInfo & { folder: string };
  meaning?: MeaningInfo;
  reranker?: ModelInfo;
}

export type FieldLengths = Record<"title" | "heading" | "text", number>;

/** Numbers other than the counts are blob numbers in `folder`. */
export interface SegmentInfo {
  folder: string;
  /** Says how its words became terms. */
  language: string;
  pageCount: number;
  chunkCount: number;
  /** Each field's terms, over all chunks. New segments are weighed against the average of all. */
  lengths: FieldLengths;
  /** Pages that no search may return. */
  deleted?: number[];
  /** From a page's id to its number and metadata. */
  records: DictionaryInfo;
  /** How many chunks each page has. */
  pages: number;
  terms: DictionaryInfo;
  spellings: DictionaryInfo;
  text: { first: number; chunksPerBlob: number };
  /** Sign bits where the index has a projection, else int8 vectors in `head`. */
  vectors?: { head: number; tail?: number };
}

export interface MeaningInfo {
  folder: string;
  embedder: ModelInfo;
  dimensions: number;
  /** The word table, from which `instant` adds up a query's vector. */
  words: DictionaryInfo;
  projection?: number;
}

/** Shard `first + n` holds the keys from `bounds[n]` up to the next bound. */
export interface DictionaryInfo {
  first: number;
  bounds: string[];
}

export type Device = "wasm" | "webgpu";

/** The ONNX file for a device is `weights` followed by its graph: protobuf merges concatenated messages. */
export interface ModelInfo {
  name: string;
  /** The same wherever the model is converted, and different for any model that gives other vectors. */
  id: string;
  /** A `ModelCard`, as JSON. */
  card: Asset;
  weights: Asset;
  graphs: { wasm: Asset; webgpu?: Asset };
}

/** A large file, cut into the blobs of a folder that is named by its content. */
export interface Asset {
  folder: string;
  parts: number;
  /** As downloaded. */
  bytes: number;
}

export function blobName(folder: string, number: number): string {
  return `${folder}/${number}.bin`;
}

export function partsOf({ folder, parts }: Asset): string[] {
  return Array.from({ length: parts }, (_, number) => blobName(folder, number));
}

export function assetsIn({ card, weights, graphs }: ModelInfo): Asset[] {
  return [card, weights, graphs.wasm, graphs.webgpu].filter((asset) => asset !== undefined);
}

export function allAssets({ indexes, models, runtimes }: Manifest): Asset[] {
  const all = [
    ...indexes.flatMap(({ meaning, reranker }) => [meaning?.embedder, reranker]),
    models?.embedder,
    models?.reranker,
  ];
  return [...all.flatMap((model) => (model ? assetsIn(model) : [])), ...Object.values(runtimes ?? {})];
}

/** Every folder that the manifest needs; any other belongs to an older build. */
export function foldersOf(manifest: Manifest): Set<string> {
  const data = manifest.indexes.flatMap(({ segments, realWords, meaning }) =>
    [...segments, realWords ?? [], meaning ?? []].flat(),
  );
  return new Set([...data, ...allAssets(manifest)].map(({ folder }) => folder));
}

export function siteIndexOf({ indexes: [index] }: Manifest): IndexInfo {
  if (!index)
    throw new InklingError("no-index", 'This bundle holds only models. Run "inkling index" on the site.');
  return index;
}

export function parseManifest(text: string, source: string): Manifest {
  let manifest: Partial<Manifest> | undefined;
  try {
    manifest = JSON.parse(text);
  } catch {
    // Reported below: some hosts answer every path with their home page.
  }
  if (Number(manifest?.inkling) > FORMAT_VERSION) {
    throw new InklingError(
      "newer-format",
      `${source} has format ${manifest?.inkling}, and this Inkling reads up to ${FORMAT_VERSION}. Update Inkling.`,
    );
  }
  if (manifest?.inkling !== FORMAT_VERSION || !Array.isArray(manifest.indexes)) {
    throw new InklingError(
      "no-index",
      `${source} is not an Inkling manifest. Run "inkling index" on the site.`,
    );
  }
  return manifest as Manifest;
}
