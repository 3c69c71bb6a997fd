import { lazy } from "../async/memoize.ts";
import { addCodeScores, addCosines } from "../meaning/codes.ts";
import { decodeProjection, HEAD_COMPONENTS, type Projection, project } from "../meaning/projection.ts";
import { addDirection, lengthOf, type Vector } from "../meaning/vectors.ts";
import { addWordVector } from "../meaning/word-vector.ts";
import type { ReadBlob } from "../store/blobs.ts";
import { Dictionary } from "../store/dictionary.ts";
import { blobName, type MeaningInfo } from "../store/manifest.ts";
import type { Segment } from "./segment.ts";

/** Beside the model's vector, the word table's still adds what the words mean on this site. */
const WORD_TABLE_SHARE = 0.5;

/** Scores chunks by how near they lie to a query. */
export class MeaningReader {
  readonly words: Dictionary;
  private readonly projection: () => Promise<Projection | undefined>;

  constructor(
    private readonly info: MeaningInfo,
    private readonly segments: readonly Segment[],
    read: ReadBlob,
  ) {
    const blob = (number: number) => read(blobName(info.folder, number));
    this.words = new Dictionary(info.words, blob);
    this.projection = lazy(async () =>
      info.projection === undefined
        ? undefined
        : decodeProjection(await blob(info.projection), info.dimensions),
    );
  }

  /** Fetches all that `addScores` will need, side by side. */
  load(terms: readonly string[], withModel: boolean) {
    return Promise.all([
      Promise.all(terms.map((term) => this.words.get(term))),
      Promise.all(this.segments.map((segment) => segment.vectors("head"))),
      withModel ? Promise.all(this.segments.map((segment) => segment.vectors("tail"))) : [],
      withModel ? this.projection() : undefined,
    ]);
  }

  /** The query's vector is the sum of its terms' vectors, added to the model's where there is one. */
  async addScores(scores: Float32Array, terms: readonly string[], embedding?: Vector): Promise<void> {
    const [entries, heads, tails, projection] = await this.load(terms, embedding !== undefined);
    const { dimensions } = this.info;
    const hasCodes = this.info.projection !== undefined;
    const sum = new Float32Array(
      hasCodes ? Math.min(HEAD_COMPONENTS, dimensions - (dimensions % 8)) : dimensions,
    );
    for (const entry of entries) if (entry) addWordVector(sum, entry);

    let query = sum;
    if (embedding) {
      query = projection ? project(projection, embedding) : embedding;
      query = addDirection(query.slice(), sum, WORD_TABLE_SHARE * lengthOf(query));
    }
    for (const [at, segment] of this.segments.entries()) {
      const [head, tail] = [heads[at], tails[at]];
      if (head)
        (hasCodes ? addCodeScores : addCosines)(segment.partOf(scores), head, query.subarray(0, sum.length));
      if (tail) addCodeScores(segment.partOf(scores), tail, query.subarray(sum.length));
    }
  }
}
