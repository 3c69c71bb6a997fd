import envPaths from "env-paths";
import type { Document } from "../documents/document.ts";
import { FORMAT_VERSION, type Manifest } from "../store/manifest.ts";
import { isEnglish } from "../words/english.ts";
import { buildIndex } from "./build-index.ts";
import type { Curation } from "./curation.ts";
import { Embedder } from "./embedder.ts";
import { ModelCache } from "./model-cache.ts";
import { DEFAULT_MODELS } from "./model-source.ts";
import { publish, readOutput } from "./publish.ts";
import type { Reporter } from "./reporter.ts";

export interface BundleOptions extends Curation {
  keywordOnly?: boolean;
  /** A BCP 47 tag. By default, the one that most pages declare. */
  language?: string;
  /** A folder, or a name on the hub. */
  embedder?: string;
  /** The same, or `false` for none. */
  reranker?: string | false;
  queryPrefix?: string;
  passagePrefix?: string;
  /** Where models and vectors are kept between builds. */
  cache?: string;
  /** A folder for the models that several bundles share, and its address from the bundle. */
  sharedModels?: { folder: string; url: string };
  /** The keys of `metadata` that visitors may filter by, and those that they may sort by. */
  filters?: string[];
  sorts?: string[];
  /** The folder of each version of the site, by the value of `metadata.version` that its pages have. */
  versions?: Record<string, string>;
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
  const language = options.language ?? commonestLanguage(documents);
  const cache = new ModelCache(cacheFolder(options), reporter);
  const models = options.keywordOnly ? undefined : await prepareModels(language, options, cache, reporter);
  const embedder = models && (await Embedder.open(models.embedder, cache, reporter));
  const { info, folders, embeddedChunks } = await buildIndex(documents, language, embedder).finally(() =>
    embedder?.pool.close(),
  );
  const manifest: Manifest = {
    inkling: FORMAT_VERSION,
    root,
    indexes: [{ ...info, reranker: models?.reranker }],
    models: earlier?.models,
    runtimes: models || earlier?.models ? await cache.runtimes() : undefined,
  };
  return { manifest, embeddedChunks, sizes: await publish(output, manifest, folders, cache.folder) };
}

/** Writes models for collections into the folder `output`, beside any site's index that is there. */
export async function writeModels(
  output: string,
  options: BundleOptions,
  reporter: Reporter,
): Promise<Manifest> {
  const { root = "../", indexes = [] } = (await readOutput(output)) ?? {};
  const cache = new ModelCache(cacheFolder(options), reporter);
  const models = await prepareModels(options.language ?? "en", options, cache, reporter);
  const manifest: Manifest = {
    inkling: FORMAT_VERSION,
    root,
    indexes,
    models,
    runtimes: await cache.runtimes(),
  };
  await publish(output, manifest, new Map(), cache.folder);
  return manifest;
}

/** All of them before any embedding, so that a wrong name fails at once. */
async function prepareModels(
  language: string,
  options: BundleOptions,
  models: ModelCache,
  reporter: Reporter,
) {
  if (models.runtime === "wasm") {
    reporter.note(
      "onnxruntime-node is not available, so the models run on WASM, which is several times slower.",
    );
  }
  const english = isEnglish(language);
  const embedderName = options.embedder ?? (english ? DEFAULT_MODELS.english : DEFAULT_MODELS.multilingual);
  const rerankerName = options.reranker ?? (english && DEFAULT_MODELS.reranker);
  const embedder = await models.prepare(embedderName, "embedder", {
    query: options.queryPrefix,
    passage: options.passagePrefix,
  });
  return { embedder, reranker: rerankerName ? await models.prepare(rerankerName, "reranker") : undefined };
}

function commonestLanguage(documents: readonly Document[]): string {
  const counts = new Map<string, number>();
  for (const { language } of documents) {
    const primary = /^[a-z]{2,3}(?![a-z])/.exec(language?.trim().toLowerCase() ?? "")?.[0] ?? "en";
    counts.set(primary, (counts.get(primary) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]![0];
}
