import type { Analyser } from "../analysis/analyser.ts";
import type { Chunk } from "../documents/chunks.ts";
import type { ReadBlob } from "../format/blobs.ts";
import { Dictionary } from "../format/dictionary.ts";
import { blobName, type Curated, type SegmentInfo } from "../format/manifest.ts";
import { decodeDefinitions, type StoredDefinition } from "../format/names.ts";
import { decodeRecord, type PageRecord } from "../format/records.ts";
import { parseText, type StoredPage } from "../format/text.ts";
import type { Positions } from "../keyword/positions.ts";
import { type Postings, unionOf } from "../keyword/postings.ts";
import { ENDING_MARK, type Spelling } from "../keyword/spelling.ts";
import { decodeTerm, type Term, WHOLE_MARK } from "../keyword/term.ts";
import { type Bytes, decodeJson, decodeVarints } from "../util/bytes.ts";
import { lazy, memoize } from "../util/memoize.ts";
import { decodeCentres, decodeCluster } from "../vectors/clusters.ts";

const TERMS_IN_MEMORY = 512;
/** About 10 MB. */
const CHUNKS_IN_MEMORY = 8000;

/** Reads one segment's blobs as they are needed. Chunk numbers are the segment's own. */
export class Segment {
  private readonly terms: Dictionary;
  private readonly words: Dictionary;
  private readonly records: Dictionary;
  private readonly names: Dictionary | undefined;
  private readonly text: (blob: number) => Promise<Chunk[]>;

  /** `resolve` makes whole addresses of the stored ones. */
  constructor(
    readonly info: SegmentInfo,
    readonly analyser: Analyser,
    private readonly read: ReadBlob,
    resolve = (url: string) => url,
  ) {
    this.terms = new Dictionary(info.terms, this.blob);
    this.records = new Dictionary(info.records, this.blob);
    this.words = new Dictionary(info.spellings, this.blob);
    this.names = info.names && new Dictionary(info.names, this.blob);
    this.text = memoize(
      async (blob) => parseText(await this.blob(blob), resolve),
      CHUNKS_IN_MEMORY / info.text.chunksPerBlob,
    );
  }

  /** The short entry, if it is common. */
  term(word: string): Promise<Term> {
    return this.entry(this.analyser.termOf(word));
  }

  /** With `areAll`, none is left out however common the word. */
  async postings(word: string, areAll = false): Promise<Postings> {
    const english = this.info.hasEnglish && this.analyser.englishTermOf(word);
    const lists = [this.analyser.termOf(word), ...(english ? [english] : [])].map(async (key) => {
      const term = await this.entry(key);
      return areAll && term.docFreq > term.chunks.length ? this.entry(key + WHOLE_MARK) : term;
    });
    return english ? unionOf(await Promise.all(lists)) : lists[0]!;
  }

  async positioned(word: string): Promise<Positions> {
    const term = await this.term(word);
    const isWhole = term.positions.length > 0 || term.docFreq === 0;
    return isWhole ? term : this.entry(this.analyser.termOf(word) + WHOLE_MARK);
  }

  async spellings(prefix: string): Promise<Spelling[]> {
    return (await this.words.startingWith(prefix)).map(([word, count]) => ({
      word,
      count: decodeVarints(count)[0]!,
    }));
  }

  async endingIn(rest: string): Promise<string[]> {
    const initials = await this.words.get(ENDING_MARK + rest);
    return initials ? Array.from(decodeJson<string>(initials), (initial) => initial + rest) : [];
  }

  /** Those of this key, or of the keys that go on from it without another qualifier, shortest first. */
  async definitions(key: string, isUnfinished: boolean): Promise<StoredDefinition[]> {
    const values = isUnfinished
      ? (await this.names?.startingWith(key, 2))
          ?.filter(([longer]) => !longer.includes(".", key.length))
          .sort(([a], [b]) => a.length - b.length)
          .map(([, value]) => value)
      : [await this.names?.get(key)];
    return values?.flatMap((value) => (value ? decodeDefinitions(value) : [])) ?? [];
  }

  /** Each page's first chunk, and then the number of chunks. */
  readonly pageStarts = lazy(async () => {
    const starts = new Uint32Array(this.info.pageCount + 1);
    for (const [page, count] of decodeVarints(await this.blob(this.info.pages)).entries())
      starts[page + 1] = starts[page]! + count;
    return starts;
  });

  readonly curated = lazy(async () => {
    const { curated } = this.info;
    return curated === undefined ? undefined : decodeJson<Curated>(await this.blob(curated));
  });

  readonly vectors = memoize(async (part: "head" | "tail"): Promise<Bytes | undefined> => {
    const number = this.info.vectors?.[part];
    return number === undefined ? undefined : this.blob(number);
  });

  readonly centres = lazy(async () => {
    const number = this.info.vectors?.clusters;
    return number === undefined ? undefined : decodeCentres(await this.blob(number));
  });

  readonly cluster = memoize(async (number: number) =>
    decodeCluster(await this.blob(this.info.vectors!.clusters! + 1 + number)),
  );

  textBlobOf(chunk: number): number {
    return this.info.text.first + Math.floor(chunk / this.info.text.chunksPerBlob);
  }

  async chunk(chunk: number): Promise<Chunk> {
    const found = (await this.text(this.textBlobOf(chunk)))[chunk % this.info.text.chunksPerBlob]!;
    const { wholeAt }: StoredPage = found.page;
    return wholeAt === undefined ? found : { ...found, page: (await this.chunk(wholeAt)).page };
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

  private readonly blob = (number: number) => this.read(blobName(this.info.folder, number));

  private readonly entry = memoize(
    async (key: string) => decodeTerm(await this.terms.get(key)),
    TERMS_IN_MEMORY,
  );
}
