import { lazy, memoize } from "../async/memoize.ts";
import type { Chunk } from "../documents/chunks.ts";
import { decodePostings, type Postings } from "../keyword/postings.ts";
import type { Spelling } from "../keyword/spelling.ts";
import type { ReadBlob } from "../store/blobs.ts";
import { type Bytes, decodeVarints } from "../store/bytes.ts";
import { Dictionary } from "../store/dictionary.ts";
import { blobName, type SegmentInfo } from "../store/manifest.ts";
import { parseText } from "../store/text.ts";

const TERMS_IN_MEMORY = 256;
const TEXT_BLOBS_IN_MEMORY = 512;

/** Reads one segment's blobs as they are needed. Chunk numbers are the segment's own. */
export class Segment {
  readonly postings: (term: string) => Promise<Postings>;
  readonly chunksByPage: () => Promise<Uint32Array>;
  readonly vectors: (part: "head" | "tail") => Promise<Bytes | undefined>;
  private readonly words: Dictionary;
  private readonly text: (blob: number) => Promise<Chunk[]>;

  constructor(
    readonly info: SegmentInfo,
    /** The number of its first chunk within the whole index. */
    readonly base: number,
    read: ReadBlob,
  ) {
    const blob = (number: number) => read(blobName(info.folder, number));
    const terms = new Dictionary(info.terms, blob);
    this.words = new Dictionary(info.spellings, blob);
    this.postings = memoize(
      async (term) => decodePostings((await terms.get(term)) ?? new Uint8Array()),
      TERMS_IN_MEMORY,
    );
    this.chunksByPage = lazy(async () => decodeVarints(await blob(info.pages)));
    this.text = memoize(async (number) => parseText(await blob(number)), TEXT_BLOBS_IN_MEMORY);
    this.vectors = memoize(async (part) => {
      const number = info.vectors?.[part];
      return number === undefined ? undefined : blob(number);
    });
  }

  async spellings(prefix: string): Promise<Spelling[]> {
    return (await this.words.startingWith(prefix)).map(([word, count]) => ({
      word,
      count: decodeVarints(count)[0]!,
    }));
  }

  textBlobOf(chunk: number): number {
    return this.info.text.first + Math.floor(chunk / this.info.text.chunksPerBlob);
  }

  async chunk(chunk: number): Promise<Chunk> {
    return (await this.text(this.textBlobOf(chunk)))[chunk % this.info.text.chunksPerBlob]!;
  }

  /** Its stretch of an array that has a score for each chunk of the index. */
  partOf(scores: Float32Array): Float32Array {
    return scores.subarray(this.base, this.base + this.info.chunkCount);
  }
}
