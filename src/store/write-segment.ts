import type { Chunk } from "../documents/chunks.ts";
import type { Metadata } from "../documents/metadata.ts";
import { encodePostings } from "../keyword/postings.ts";
import type { Weighing } from "../keyword/weigh.ts";
import type { BlobList } from "./blobs.ts";
import { type Bytes, encodeVarints } from "./bytes.ts";
import { writeDictionary } from "./dictionary.ts";
import type { SegmentInfo } from "./manifest.ts";
import { encodeRecord } from "./records.ts";
import { writeText } from "./text.ts";

export interface Page {
  chunks: readonly Chunk[];
  metadata?: Metadata;
}

/** Adds all of a segment's blobs but its vectors to `list`. */
export function writeSegment(
  pages: readonly Page[],
  language: string,
  weighing: Weighing,
  list: BlobList,
  shardBytes?: number,
): Omit<SegmentInfo, "folder"> {
  const chunks = pages.flatMap((page) => page.chunks);
  const dictionary = <Value>(entries: Iterable<[string, Value]>, encode: (value: Value) => Bytes) =>
    writeDictionary(new Map(Array.from(entries, ([key, value]) => [key, encode(value)])), list, shardBytes);
  return {
    language,
    pageCount: pages.length,
    chunkCount: chunks.length,
    lengths: weighing.lengths,
    pages: list.add([encodeVarints(pages.map((page) => page.chunks.length))]),
    records: dictionary(
      pages.map((page, at) => [page.chunks[0]!.page.id, at]),
      (at: number) => encodeRecord(at, pages[at]!.metadata),
    ),
    terms: dictionary(weighing.postings, encodePostings),
    spellings: dictionary(weighing.spellings, (count) => encodeVarints([count])),
    text: writeText(chunks, list),
  };
}
