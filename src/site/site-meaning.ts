import { lazy } from "../async/memoize.ts";
import { check } from "../errors.ts";
import { addCodeScores, addCosines, codeTable, signsOf } from "../meaning/codes.ts";
import { decodeProjection, HEAD_COMPONENTS, type Projection, project } from "../meaning/projection.ts";
import { addDirection, addTo, lengthOf, type Vector } from "../meaning/vectors.ts";
import { addWordVector } from "../meaning/word-vector.ts";
import type { Meaning } from "../search/meaning.ts";
import { type Part, type Segments, stretchOf } from "../search/segments.ts";
import type { ReadBlob } from "../store/blobs.ts";
import { Dictionary } from "../store/dictionary.ts";
import { blobName, type MeaningInfo } from "../store/manifest.ts";
import type { Analyser } from "../words/analyser.ts";

/** Beside the model's vector, the word table's still adds what the words mean on this site. */
const WORD_TABLE_SHARE = 0.5;

/** A built site's codes and word table. */
export class SiteMeaning implements Meaning {
  private readonly words: Dictionary;
  private readonly projection: () => Promise<Projection | undefined>;
  private readonly hasCodes: boolean;
  /** The components of the word table, and of the vectors' heads. */
  private readonly width: number;

  constructor(
    private readonly info: MeaningInfo,
    private readonly segments: Segments,
    private readonly analyser: Analyser,
    read: ReadBlob,
  ) {
    const { folder, words, projection, dimensions } = info;
    const blob = (number: number) => read(blobName(folder, number));
    this.words = new Dictionary(words, blob);
    this.projection = lazy(async () =>
      projection === undefined ? undefined : decodeProjection(await blob(projection), dimensions),
    );
    this.hasCodes = projection !== undefined;
    this.width = this.hasCodes ? Math.min(HEAD_COMPONENTS, dimensions - (dimensions % 8)) : dimensions;
  }

  load(words: readonly string[], withModel: boolean) {
    return Promise.all([
      Promise.all(words.map((word) => this.words.get(this.analyser.termOf(word)))),
      withModel ? this.projection() : undefined,
      this.segments.each(({ segment }) =>
        Promise.all([segment.vectors("head"), withModel && segment.vectors("tail")]),
      ),
    ]);
  }

  /** The query's vector is the sum of its words' vectors, added to the model's where there is one. */
  async addScores(
    scores: Float32Array,
    { words, embedding }: { words: readonly string[]; embedding?: Vector },
  ): Promise<void> {
    const [entries, projection] = await this.load(words, embedding !== undefined);
    const sum = new Float32Array(this.width);
    for (const entry of entries) if (entry) addWordVector(sum, entry);
    if (!embedding) return this.scan(scores, sum);

    const { dimensions, embedder } = this.info;
    check(
      "The vector's length",
      embedding.length,
      embedding.length === dimensions,
      `${dimensions}, as ${embedder.name} gives`,
    );
    const query = projection ? project(projection, embedding) : embedding.slice();
    return this.scan(scores, addDirection(query, sum, WORD_TABLE_SHARE * lengthOf(query)));
  }

  async addLikeness(scores: Float32Array, { segment }: Part, chunks: readonly number[]): Promise<void> {
    const heads = (await segment.vectors("head"))!;
    const bytes = heads.length / segment.info.chunkCount;
    const sum = new Float32Array(this.width);
    for (const chunk of chunks) {
      const head = heads.subarray(chunk * bytes, (chunk + 1) * bytes);
      addTo(sum, this.hasCodes ? signsOf(head) : new Int8Array(head));
    }
    return this.scan(scores, sum);
  }

  async has(): Promise<boolean> {
    return true;
  }

  private async scan(scores: Float32Array, query: Vector): Promise<void> {
    await this.segments.each(async (part) => {
      const stretch = stretchOf(scores, part);
      const head = (await part.segment.vectors("head"))!;
      if (!this.hasCodes) return addCosines(stretch, head, query);
      addCodeScores(stretch, head, codeTable(query.subarray(0, this.width)));
      if (query.length > this.width)
        addCodeScores(stretch, (await part.segment.vectors("tail"))!, codeTable(query.subarray(this.width)));
    });
  }
}
