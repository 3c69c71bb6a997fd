import type { PageRecord } from "../format/records.ts";
import type { Postings } from "../keyword/postings.ts";
import { groupBy } from "../util/maps.ts";
import { lazy } from "../util/memoize.ts";
import type { Segment } from "./segment.ts";

/** A segment's place in an index. */
export interface Part {
  segment: Segment;
  firstChunk: number;
  firstPage: number;
  deleted: ReadonlySet<number>;
  /** Which of the bundles that are searched together it comes from. */
  bundle: number;
}

/** Segments end to end, so that chunks and pages are numbered over the whole index. */
export class Segments {
  readonly parts: Part[] = [];
  readonly chunkCount: number = 0;
  readonly pageCount: number = 0;
  private readonly signal?: AbortSignal;

  constructor(segments: readonly { segment: Segment; deleted?: readonly number[]; bundle?: number }[]) {
    for (const { segment, deleted, bundle = 0 } of segments) {
      this.parts.push({
        segment,
        firstChunk: this.chunkCount,
        firstPage: this.pageCount,
        deleted: new Set(deleted),
        bundle,
      });
      this.chunkCount += segment.info.chunkCount;
      this.pageCount += segment.info.pageCount;
    }
  }

  /** Each page's first chunk, and then the number of chunks. */
  readonly pageStarts = lazy(async () => {
    const starts = new Uint32Array(this.pageCount + 1);
    await this.each(async ({ segment, firstChunk, firstPage }) => {
      const own = await segment.pageStarts();
      for (let page = 0; page < own.length; page++) starts[firstPage + page] = firstChunk + own[page]!;
    });
    return starts;
  });

  /** By page number. */
  readonly records = lazy(async () => (await this.each(({ segment }) => segment.allRecords())).flat());

  /** The most pages that are near-identical. */
  readonly mostDuplicates = lazy(async () => {
    const all = await this.each(({ segment }) => segment.curated());
    const groups = groupBy(
      all.flatMap((curated) => Object.values(curated?.families ?? {})),
      Number,
    );
    return [...groups.values()].reduce((largest, { length }) => Math.max(largest, length), 1);
  });

  /** The same segments for one query, whose reads reject once the signal aborts. What they have loaded is shared. */
  until(signal: AbortSignal): Segments {
    return Object.assign(Object.create(this), { signal });
  }

  async each<Value>(run: (part: Part) => Promise<Value>): Promise<Value[]> {
    this.signal?.throwIfAborted();
    const values = await Promise.all(this.parts.map(run));
    this.signal?.throwIfAborted();
    return values;
  }

  partOf(chunk: number): Part {
    return this.parts.findLast(({ firstChunk }) => firstChunk <= chunk)!;
  }

  /** How many of these chunks, listed for each part, are on pages that are not deleted. */
  async countLiving(lists: readonly Postings[]): Promise<number> {
    let count = 0;
    for (const [at, { segment, deleted }] of this.parts.entries()) {
      const { docFreq, chunks } = lists[at]!;
      count += docFreq;
      if (deleted.size === 0) continue;
      count -= pagesOf(chunks, await segment.pageStarts()).filter((page) => deleted.has(page)).length;
    }
    return count;
  }

  /** The record of the living page with this id, and the part that it is in. */
  async find(id: string): Promise<{ part: Part; record: PageRecord } | undefined> {
    const found = await this.each(async (part) => {
      const record = await part.segment.record(id);
      return record && !part.deleted.has(record.page) ? { part, record } : undefined;
    });
    return found.find(Boolean);
  }
}

/** A part's stretch of an array that has a score for each chunk of the index. */
export function stretchOf(scores: Float32Array, { segment, firstChunk }: Part): Float32Array {
  return scores.subarray(firstChunk, firstChunk + segment.info.chunkCount);
}

/** The page of each of these ascending chunks. */
export function pagesOf(chunks: ArrayLike<number>, pageStarts: Uint32Array): number[] {
  const pages: number[] = [];
  for (let at = 0, page = 0; at < chunks.length; at++) {
    while (pageStarts[page + 1]! <= chunks[at]!) page++;
    pages.push(page);
  }
  return pages;
}
