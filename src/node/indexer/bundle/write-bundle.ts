/** From documents to a published bundle: an index for each language, with its vectors and models. */
import envPaths from "env-paths";
import { isEnglish } from "../../../core/analysis/english.ts";
import { languageKey } from "../../../core/analysis/language-tags.ts";
import type { Config, ModelConfig } from "../../../core/config.ts";
import type { Document } from "../../../core/documents/document.ts";
import {
  assetsIn,
  type IndexInfo,
  type Manifest,
  type ModelInfo,
  partsOf,
} from "../../../core/format/manifest.ts";
import type { Bytes } from "../../../core/util/bytes.ts";
import type { Reporter } from "../../io/reporter.ts";
import { BuildEmbedder } from "../../models/embedder.ts";
import { ModelCache } from "../../models/model-cache.ts";
import { DEFAULT_MODELS } from "../../models/model-source.ts";
import { type BuiltIndex, buildIndex } from "./build-index.ts";
import { type Curation, checkPins } from "./curation.ts";
import { byLanguage } from "./page-languages.ts";
import { type Contents, type PublishOptions, publishBundle, readOutput } from "./publish-bundle.ts";

/** Common hosts refuse 20,000 files, and runtimes and scripts are fewer than a hundred. */
const MAX_FILES = 19_500;

export interface BundleOptions
  extends Curation,
    ModelConfig,
    Pick<Config, "keywordOnly">,
    Pick<PublishOptions, "disk"> {
  /** The name of the site's folder, which may say what language it is in. */
  siteName?: string;
  /** How many times their usual size the index's blobs are, at least. */
  shardScale?: number;
  /** The keys of `metadata` that visitors may filter by, and those that they may sort by. */
  filters?: string[];
  sorts?: string[];
  /** The folders of each version of the site, by the value of `metadata.version` that its pages have. Newest first. */
  versions?: Manifest["versions"];
}

export interface Bundle {
  manifest: Manifest;
  /** Each file's size, by its path in the bundle. */
  sizes: Map<string, number>;
  embeddedChunks: number;
}

export function cacheFolder({ cache }: BundleOptions): string {
  return cache ?? (process.env.INKLING_CACHE || envPaths("inkling", { suffix: "" }).cache);
}

/** Indexes documents into the folder `output`. `root` leads from there to where their addresses start. */
export async function writeBundle(
  documents: readonly Document[],
  { output, root }: { output: string; root: string },
  options: BundleOptions,
  reporter: Reporter,
): Promise<Bundle> {
  const earlier = await readOutput(output);
  checkPins(documents, options);
  const languages = options.language
    ? new Map([[languageKey(options.language)!, documents]])
    : byLanguage(documents, options.siteName);
  const cache = new ModelCache(cacheFolder(options), reporter);
  const models = new Map<string, Manifest["models"]>();
  for (const language of options.keywordOnly ? [] : languages.keys())
    models.set(language, await prepareModels(language, options, cache));
  if (models.size > 0) noteRuntime(cache, reporter);

  const built: { index: BuiltIndex; reranker?: ModelInfo }[] = [];
  let embedder: BuildEmbedder | undefined;
  try {
    for (const [language, pages] of languages) {
      const { embedder: info, reranker } = models.get(language) ?? {};
      if (info && embedder?.info.id !== info.id) {
        embedder?.pool.close();
        embedder = await BuildEmbedder.open(info, cache, reporter);
      }
      built.push({ index: await buildIndex(pages, language, embedder, options), reranker });
    }
  } finally {
    embedder?.pool.close();
  }

  const folders = new Map<string, Bytes[]>();
  const assets = [...models.values(), earlier?.models]
    .flatMap((each) => Object.values(each ?? {}))
    .flatMap((model) => (model ? assetsIn(model) : []));
  const room = MAX_FILES - new Set(assets.flatMap(partsOf)).size;
  let indexes: IndexInfo[];
  for (let { shardScale = 1 } = options; ; folders.clear()) {
    indexes = built.map(({ index, reranker }) => ({ ...index.serialise(shardScale, folders), reranker }));
    const count = [...folders.values()].reduce((sum, blobs) => sum + blobs.length, 0);
    if (count <= room) break;
    shardScale *= (1.1 * count) / room;
  }
  const { filters, sorts, versions } = options;
  const contents = async ({ models: kept }: Partial<Manifest> = {}): Promise<Contents> => {
    const runtimes = models.size > 0 || kept ? await cache.runtimes() : undefined;
    return { root, indexes, filters, sorts, versions, models: kept, runtimes, folders: {} };
  };
  const embeddedChunks = built.reduce((sum, { index }) => sum + index.embeddedChunks, 0);
  const published = await publishBundle(output, contents, folders, { ...options, modelCache: cache });
  return { embeddedChunks, ...published };
}

/** Writes models for collections into the folder `output`, beside any site's index that is there. */
export async function writeModels(
  output: string,
  options: BundleOptions,
  reporter: Reporter,
): Promise<Manifest> {
  // Refuses a wrong folder before the models are downloaded.
  await readOutput(output);
  const cache = new ModelCache(cacheFolder(options), reporter);
  noteRuntime(cache, reporter);
  const models = await prepareModels(languageKey(options.language ?? "en")!, options, cache);
  const runtimes = await cache.runtimes();
  const contents = async (earlier?: Manifest) => ({
    root: "../",
    indexes: [],
    folders: {},
    ...earlier,
    models,
    runtimes,
  });
  return (await publishBundle(output, contents, new Map(), { ...options, modelCache: cache })).manifest;
}

function noteRuntime({ runtime }: ModelCache, reporter: Reporter): void {
  if (runtime === "wasm")
    reporter.note(
      "onnxruntime-node is not available, so the models run on WASM, which is several times slower.",
    );
}

/** All of them before any embedding, so that a wrong name fails at once. */
async function prepareModels(language: string, options: BundleOptions, models: ModelCache) {
  const english = isEnglish(language);
  const embedderName = options.embedder ?? (english ? DEFAULT_MODELS.english : DEFAULT_MODELS.multilingual);
  const rerankerName = options.reranker ?? (english && DEFAULT_MODELS.reranker);
  const embedder = await models.prepare(embedderName, "embedder", {
    pooling: options.pooling,
    prefixes: { query: options.queryPrefix, passage: options.passagePrefix },
  });
  return { embedder, reranker: rerankerName ? await models.prepare(rerankerName, "reranker") : undefined };
}
