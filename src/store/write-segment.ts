import type { Chunk } from "../documents/chunks.ts";
import type { Metadata } from "../documents/metadata.ts";
import { ENDING_MARK, MIN_LOOSE_LENGTH } from "../keyword/spelling.ts";
import { encodeTerm, PLACES_MARK } from "../keyword/term.ts";
import type { Weighing } from "../keyword/weigh.ts";
import type { BlobList } from "./blobs.ts";
import { type Bytes, encodeJson, encodeVarints } from "./bytes.ts";
import { writeDictionary } from "./dictionary.ts";
import type { SegmentInfo } from "./manifest.ts";
import { encodeRecord } from "./records.ts";
import { writeText } from "./text.ts";

/** The places of a commoner term than this are fetched only for a phrase. */
const MAX_PLACES_AT_HAND = 4000;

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
  const records = pages.map(
    ({ chunks, metadata }, at) => [chunks[0]!.page.id, encodeRecord(at, metadata)] as const,
  );
  return {
    language,
    ...(weighing.hasEnglish && { hasEnglish: true }),
    pageCount: pages.length,
    chunkCount: chunks.length,
    lengths: weighing.lengths,
    pages: list.add([encodeVarints(pages.map((page) => page.chunks.length))]),
    records: writeDictionary(new Map(records), list, shardBytes),
    terms: writeDictionary(termEntries(weighing), list, shardBytes),
    spellings: writeDictionary(spellingEntries(weighing), list, shardBytes),
    text: writeText(chunks, list),
  };
}

function termEntries({ terms }: Weighing): Map<string, Bytes> {
  const entries = new Map<string, Bytes>();
  for (const [key, term] of terms) {
    const isApart = term.places.length > MAX_PLACES_AT_HAND;
    entries.set(key, encodeTerm(isApart ? { ...term, places: [] } : term));
    if (isApart) entries.set(key + PLACES_MARK, encodeVarints(term.places));
  }
  return entries;
}

function spellingEntries({ spellings }: Weighing): Map<string, Bytes> {
  const entries = new Map<string, Bytes>();
  const initials = new Map<string, string>();
  for (const [word, count] of [...spellings].sort((a, b) => b[1] - a[1])) {
    entries.set(word, encodeVarints([count]));
    const ending = ENDING_MARK + word.slice(1);
    if (word.length >= MIN_LOOSE_LENGTH && /^\p{Ll}+$/u.test(word))
      initials.set(ending, (initials.get(ending) ?? "") + word[0]);
  }
  for (const [ending, letters] of initials) entries.set(ending, encodeJson(letters));
  return entries;
}
