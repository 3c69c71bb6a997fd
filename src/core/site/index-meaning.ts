import type { Chunk } from "../documents/chunks.ts";
import { type Part, stretchOf } from "../engine/segments.ts";
import type { ReadBlob } from "../format/blobs.ts";
import { Dictionary } from "../format/dictionary.ts";
import { blobName, type MeaningInfo } from "../format/manifest.ts";
import { lazy } from "../util/memoize.ts";
import { nearestClusters } from "../vectors/clusters.ts";
import { addCodeScores, addCosines, codeTable, signsOf } from "../vectors/codes.ts";
import { decodeProjection, headWidth, project } from "../vectors/projection.ts";
import { closestSentence } from "../vectors/sentences.ts";
import { addDirection, addTo, checkDimensions, dot, lengthOf, type Vector } from "../vectors/vectors.ts";
import { addWordVector, wordVectorLength } from "../vectors/word-vector.ts";

/** Beside the model's vector, the word table's still adds what the words mean on this site, as far as it has them. */
const WORD_TABLE_SHARE = 0.7;
/** With fewer than this to choose from, as under a narrow filter, the nearest clusters would miss too much. */
const ENOUGH_CHUNKS = 200;

/** One index's codes and word table. */
export class IndexMeaning {
  private readonly words: Dictionary;
  private readonly hasCodes: boolean;
  private readonly width: number;

  constructor(
    private readonly info: MeaningInfo,
    private readonly read: ReadBlob,
  ) {
    const { words, projection, dimensions } = info;
    this.words = new Dictionary(words, this.blob);
    this.hasCodes = projection !== undefined;
    this.width = headWidth(dimensions, this.hasCodes);
  }

  load(part: Part, words: readonly string[], withModel: boolean) {
    return Promise.all([
      this.sumOf(part, words),
      withModel ? this.projection() : undefined,
      !withModel && part.segment.info.vectors?.clusters
        ? part.segment.centres()
        : part.segment.vectors("head"),
      withModel && part.segment.vectors("tail"),
    ]);
  }

  /** The query's vector is the sum of its words' vectors, added to the model's where there is one. */
  async addScores(
    scores: Float32Array,
    part: Part,
    words: readonly string[],
    embedding?: Vector,
    signal?: AbortSignal,
  ): Promise<void> {
    const [{ sum, knownShare }, projection] = await this.load(part, words, embedding !== undefined);
    signal?.throwIfAborted();
    if (!embedding) {
      if (sum.some(Boolean) && !(await this.scanNearby(scores, part, sum)))
        await this.scan(scores, part, sum, 0);
      return;
    }

    checkDimensions(embedding, this.info.dimensions, `${this.info.embedder.name} gives`);
    const query = projection ? project(projection, embedding) : embedding.slice();
    const offset = projection ? dot(embedding, projection.mean) : 0;
    addDirection(query, sum, WORD_TABLE_SHARE * knownShare * lengthOf(query));
    return this.scan(scores, part, query, offset);
  }

  async addSimilarity(scores: Float32Array, part: Part, chunks: readonly number[]): Promise<void> {
    const heads = (await part.segment.vectors("head"))!;
    const bytes = heads.length / part.segment.info.chunkCount;
    const sum = new Float32Array(this.width);
    for (const chunk of chunks) {
      const head = heads.subarray(chunk * bytes, (chunk + 1) * bytes);
      addTo(sum, this.hasCodes ? signsOf(head) : new Int8Array(head));
    }
    return this.scan(scores, part, sum, 0);
  }

  async closestSentence(part: Part, { text, sentences }: Chunk, words: readonly string[]) {
    return sentences ? closestSentence(text, sentences, (await this.sumOf(part, words)).sum) : undefined;
  }

  /** Scaled as if the words were at right angles and their sum had the length 1 before projection. */
  private async sumOf({ segment }: Part, words: readonly string[]) {
    const entries = await Promise.all(words.map((word) => this.words.get(segment.analyser.termOf(word))));
    const sum = new Float32Array(this.width);
    for (const entry of entries) if (entry) addWordVector(sum, entry);
    const length = Math.hypot(...entries.map((entry) => (entry ? wordVectorLength(entry) : 0)));
    return {
      sum: sum.map((value) => value / (length || 1)),
      knownShare: entries.filter(Boolean).length / (words.length || 1),
    };
  }

  /** Scores the nearest clusters. Does nothing, and says so, if there are none or too little of them is in scope. */
  private async scanNearby(scores: Float32Array, part: Part, query: Vector): Promise<boolean> {
    const centres = await part.segment.centres();
    if (!centres) return false;
    const clusters = await Promise.all(nearestClusters(centres, query).map(part.segment.cluster));
    const stretch = stretchOf(scores, part);
    let inScope = 0;
    for (const { chunks } of clusters)
      for (let at = 0; at < chunks.length; at++) if (stretch[chunks[at]!] === 0) inScope++;
    if (inScope < ENOUGH_CHUNKS && stretch.filter((score) => score === 0).length > inScope) return false;
    const table = codeTable(query);
    for (const { chunks, codes } of clusters) {
      const own = new Float32Array(chunks.length);
      addCodeScores(own, codes, table);
      for (let at = 0; at < chunks.length; at++) stretch[chunks[at]!]! += own[at]!;
    }
    return true;
  }

  private async scan(scores: Float32Array, part: Part, query: Vector, offset: number): Promise<void> {
    const stretch = stretchOf(scores, part);
    const head = (await part.segment.vectors("head"))!;
    if (offset) for (let at = 0; at < stretch.length; at++) stretch[at]! += offset;
    if (!this.hasCodes) return addCosines(stretch, head, query);
    addCodeScores(stretch, head, codeTable(query.subarray(0, this.width)));
    if (query.length > this.width)
      addCodeScores(stretch, (await part.segment.vectors("tail"))!, codeTable(query.subarray(this.width)));
  }

  private readonly blob = (number: number) => this.read(blobName(this.info.folder, number));

  private readonly projection = lazy(async () => {
    const { projection, dimensions } = this.info;
    return projection === undefined ? undefined : decodeProjection(await this.blob(projection), dimensions);
  });
}
