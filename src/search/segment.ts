import { lazy, memoize } from "../async/memoize.ts";
import type { Chunk } from "../documents/chunks.ts";
import { decodePostings, type Postings } from "../keyword/postings.ts";
import type { Spelling } from "../keyword/spelling.ts";
import type { ReadBlob } from "../store/blobs.ts";
import { type Bytes, decodeVarints } from "../store/bytes.ts";
import { Dictionary } from "../store/dictionary.ts";
import { blobName, type SegmentInfo } from "../store/manifest.ts";
import { decodeRecord, type PageRecord } from "../store/records.ts";
import { parseText } from "../store/text.ts";
import { type Analyser, analyserFor } from "../words/analyser.ts";

const TERMS_IN_MEMORY = 256;
const TEXT_BLOBS_IN_MEMORY = 256;

/** Reads one segment's blobs as they are needed. Chunk numbers are the segment's own. */
export class Segment {
  readonly analyser: Analyser;
  readonly postings: (word: string) => Promise<Postings>;
  /** Each page's first chunk, and then the number of chunks. */
  readonly pageStarts: () => Promise<Uint32Array>;
  readonly vectors: (part: "head" | "tail") => Promise<Bytes | undefined>;
  private readonly words: Dictionary;
  private readonly records: Dictionary;
  private readonly text: (blob: number) => Promise<Chunk[]>;

  constructor(
    readonly info: SegmentInfo,

    read: ReadBlob,
  ) {
    const blob = (number: number) => read(blobName(info.folder, number));
    const terms = new Dictionary(info.terms, blob);
    this.analyser = analyserFor(info.language);
    this.records = new Dictionary(info.records, blob);
    this.words = new Dictionary(info.spellings, blob);
    this.postings = memoize(
      async (word) => decodePostings((await terms.get(this.analyser.termOf(word))) ?? new Uint8Array()),
      TERMS_IN_MEMORY,
    );
    this.pageStarts = lazy(async () => {
      const starts = new Uint32Array(info.pageCount + 1);
      for (const [page, count] of decodeVarints(await blob(info.pages)).entries())
        starts[page + 1] = starts[page]! + count;
      return starts;
    });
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

  /** A page's chunks, and the number of the first. */
  async page(page: number): Promise<{ first: number; chunks: Chunk[] }> {
    const starts = await this.pageStarts();
    const [first, end] = [starts[page]!, starts[page + 1]!];
    return {
      first,
      chunks: await Promise.all(Array.from({ length: end - first }, (_, at) => this.chunk(first + at))),
    };
  }

  async record(id: string): Promise<PageRecord | undefined> {
    const bytes = await this.records.get(id);
    return bytes && decodeRecord(id, bytes);
  }

  /** In the order of the pages. */
  readonly allRecords = lazy(async () => {
    const entries = await this.records.startingWith("");
    return entries.map(([id, bytes]) => decodeRecord(id, bytes)).sort((a, b) => a.page - b.page);
  });
}
