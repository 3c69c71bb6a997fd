import { Analyser, type LanguageRules } from "../analysis/analyser.ts";
import type { Meaning } from "../engine/meaning.ts";
import { EngineHost } from "../engine/remote-engine.ts";
import { SearchIndex } from "../engine/search-index.ts";
import { Segment } from "../engine/segment.ts";
import { type Part, Segments, stretchOf } from "../engine/segments.ts";
import { InklingError, messageOf } from "../errors.ts";
import type { ReadBlob } from "../format/blobs.ts";
import { Dictionary } from "../format/dictionary.ts";
import { blobName, type IndexInfo, type Manifest } from "../format/manifest.ts";
import { rescale } from "../ranking/closeness.ts";
import { memoize } from "../util/memoize.ts";
import { IndexMeaning } from "./index-meaning.ts";

/** A bundle, and the way to its contents. */
export interface BundleSource {
  manifest: Manifest;
  read: ReadBlob;
  /** Makes a whole address of a page's. */
  resolve(url: string): string;
  /** Gets what the script at this path in the bundle exports. */
  rules(script: string): Promise<LanguageRules>;
}

/** Some of the bundles' indexes, by their places among all of them. */
export type Chosen = readonly number[];

/** Answers for any choice of the bundles' indexes. Nothing of an index is loaded before it is chosen. */
export class SiteEngines extends EngineHost<Chosen> {
  private indexes: { info: IndexInfo; source: BundleSource; bundle: number }[] = [];

  /** Call it once, before any question. */
  open(sources: readonly BundleSource[]): this {
    this.indexes = sources.flatMap((source, bundle) =>
      source.manifest.indexes.map((info) => ({ info, source, bundle })),
    );
    return this;
  }

  protected indexOf(chosen: Chosen): Promise<SearchIndex> {
    return this.joined(chosen.join());
  }

  private readonly index = memoize(async (number: number) => {
    const { info, source, bundle } = this.indexes[number]!;
    const { read, resolve } = source;
    const refuse = (cause: unknown): never => {
      const message = `${info.grammar} could not be loaded (${messageOf(cause)}). Try again.`;
      throw new InklingError("network", message, { cause });
    };
    const rules = info.grammar ? await source.rules(info.grammar).catch(refuse) : undefined;
    const analyser = new Analyser(info.language, rules);
    const { realWords, meaning } = info;
    return {
      parts: info.segments.map((each) => ({
        segment: new Segment(each, analyser, read, resolve),
        deleted: each.deleted,
        bundle,
      })),
      realWords: realWords && new Dictionary(realWords, (number) => read(blobName(realWords.folder, number))),
      meaning: meaning && new IndexMeaning(meaning, read),
      unrelated: meaning?.embedder.unrelated,
    };
  });

  private readonly joined = memoize(async (chosen: string) => {
    const indexes = await Promise.all(chosen.split(",").map((number) => this.index(Number(number))));
    const segments = new Segments(indexes.flatMap(({ parts }) => parts));
    const placeOf = (part: Part) =>
      indexes.findIndex(({ parts }) => parts.some(({ segment }) => segment === part.segment));
    const meaningOf = (part: Part) => indexes[placeOf(part)]!.meaning;
    const unrelated = Math.min(...indexes.flatMap((index) => index.unrelated ?? []));
    const meaning: Meaning = {
      load: (words, withModel) =>
        segments.each(async (part) => meaningOf(part)?.load(part, words, withModel)),
      async addScores(scores, { words, embeddings = [] }, _wanted, signal) {
        const vectorOf = (part: Part) => embeddings[embeddings.length > 1 ? placeOf(part) : 0];
        await segments.each(async (part) => {
          await meaningOf(part)?.addScores(scores, part, words, vectorOf(part), signal);
          const own = indexes[placeOf(part)]!.unrelated;
          if (embeddings.length > 1 && own !== undefined) rescale(stretchOf(scores, part), own, unrelated);
        });
      },
      addSimilarity: async (scores, part, chunks) => meaningOf(part)?.addSimilarity(scores, part, chunks),
      has: async (part) => meaningOf(part) !== undefined,
      closestSentence: async (part, chunk, words) => meaningOf(part)?.closestSentence(part, chunk, words),
    };
    const { realWords } = indexes.find(({ realWords }) => realWords) ?? {};
    return new SearchIndex(segments, meaning, async (word) => (await realWords?.get(word)) !== undefined);
  });
}
