/** The stored format: one small manifest that names immutable blobs. docs/format.md describes the blobs. */

import { InklingError } from "../errors.ts";
import type { FieldLengths } from "../keyword/term.ts";
import { attempt } from "../util/attempt.ts";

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
  /** Where the `models` folder is, from the bundle, if several bundles share one. */
  sharedModels?: string;
  /** The same on disk, for the command line. */
  sharedFolder?: string;
  /** The keys of metadata that the pages offer to filter by, and to sort by. */
  filters?: string[];
  sorts?: string[];
  /** Each version's folders in the site, newest version first. */
  versions?: [name: string, folders: string[]][];
  /** For each folder of data, how many blobs it has and their size. */
  folders: Record<string, [blobs: number, bytes: number]>;
  /** The scripts in the bundle. */
  scripts: string[];
}

export interface IndexInfo {
  language: string;
  /** The script that exports its `LanguageRules`, unless it is English or has none. */
  grammar?: string;
  segments: SegmentInfo[];
  /** The language's common words, as keys. Such a word is never taken for a typo. */
  realWords?: DictionaryInfo & { folder: string };
  meaning?: MeaningInfo;
  reranker?: ModelInfo;
}

/** Numbers other than the counts are blob numbers in `folder`. */
export interface SegmentInfo {
  folder: string;
  /** Says how its words became terms. */
  language: string;
  /** Whether parts of it are in English, though that is not its language. */
  hasEnglish?: true;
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
  /** Where names are defined, if any are. */
  names?: DictionaryInfo;
  text: { first: number; chunksPerBlob: number };
  /** A `Curated`, as JSON. */
  curated?: number;
  /** Sign bits where the index has a projection, else int8 vectors in `head`. The clusters follow their centres. */
  vectors?: { head: number; tail?: number; clusters?: number };
}

/** What the owner has said about a segment's pages. */
export interface Curated {
  synonyms: string[][];
  /** A query, a page, and its place among the pages pinned for that query. */
  pins: [query: string, page: number, place: number][];
  /** By page. */
  boosts: Record<number, number>;
  /** By page, its cluster of duplicates. */
  families: Record<number, number>;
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
  /** For an embedder, the cosine that it gives to texts that have nothing to do with each other. */
  unrelated?: number;
  /** A `ModelCard`, as JSON. */
  card: Asset;
  weights: Asset;
  graphs: { wasm: Asset; webgpu?: Asset };
  /** An embedder's token table, with the parts that it needs to start. */
  rows?: Asset & { needed: number[] };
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

export function partsOf({ folder, parts }: Omit<Asset, "bytes">): string[] {
  return Array.from({ length: parts }, (_, number) => blobName(folder, number));
}

export function assetsIn({ card, weights, graphs, rows }: ModelInfo): Asset[] {
  return [card, weights, graphs.wasm, graphs.webgpu, rows].filter((asset) => asset !== undefined);
}

export function allModels({ indexes, models }: Manifest): ModelInfo[] {
  const ofIndexes = indexes.flatMap(({ meaning, reranker }) => [meaning?.embedder, reranker]);
  return [...ofIndexes, models?.embedder, models?.reranker].flatMap((model) => model ?? []);
}

export function allAssets(manifest: Manifest): Asset[] {
  return [...allModels(manifest).flatMap(assetsIn), ...Object.values(manifest.runtimes ?? {})];
}

/** Every folder that the manifest needs; any other belongs to an older build. */
export function foldersOf(manifest: Manifest): Set<string> {
  return new Set([...Object.keys(manifest.folders), ...allAssets(manifest).map(({ folder }) => folder)]);
}

/** The bundle's scripts and blobs, other than those of models. */
export function filesOf({ folders, scripts }: Manifest): string[] {
  const blobs = Object.entries(folders).flatMap(([folder, [parts]]) => partsOf({ folder, parts }));
  return [...scripts, ...blobs];
}

/** Where a blob is, from the bundle. */
export function addressOf({ sharedModels }: Pick<Manifest, "sharedModels">, name: string): string {
  return sharedModels === undefined ? name : name.replace(/^models\//, () => sharedModels);
}

export function isSameBuild<Manifests extends Manifest | Manifest[]>(a: Manifests, b: Manifests): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function parseManifest(text: string, source: string): Manifest {
  // Some hosts answer every path with their home page.
  const manifest: Partial<Manifest> | undefined = attempt(() => JSON.parse(text));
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
