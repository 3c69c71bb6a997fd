import type { Chunk } from "../documents/chunks.ts";
import type { Metadata } from "../documents/metadata.ts";
import type { InvertedIndex } from "../keyword/inverted-index.ts";
import { heaviest } from "../keyword/postings.ts";
import { ENDING_MARK, MIN_LOOSE_LENGTH } from "../keyword/spelling.ts";
import { encodeTerm, WHOLE_MARK } from "../keyword/term.ts";
import { encodeJson, encodeVarints } from "../util/bytes.ts";
import type { BlobList } from "./blobs.ts";
import { type Entries, writeDictionary } from "./dictionary.ts";
import type { SegmentInfo } from "./manifest.ts";
import { nameEntries } from "./names.ts";
import { encodeRecord } from "./records.ts";
import { writeText } from "./text.ts";

/** The positions of a commoner term than this are fetched only for a phrase. */
const MAX_INLINE_POSITIONS = 4000;

export interface Layout {
  shardBytes?: number;
  /** Of a term in more chunks than this, a plain query reads only the heaviest. */
  inlinePostings: number;
}

export interface Page {
  chunks: readonly Chunk[];
  metadata?: Metadata;
}

/** Adds all of a segment's blobs but its vectors to `list`. */
export function writeSegment(
  pages: readonly Page[],
  language: string,
  inverted: InvertedIndex,
  list: BlobList,
  { shardBytes, inlinePostings }: Layout,
): Omit<SegmentInfo, "folder"> {
  const chunks = pages.flatMap((page) => page.chunks);
  const records = pages.map(
    ({ chunks, metadata }, at) => [chunks[0]!.page.id, encodeRecord(at, metadata)] as const,
  );
  const names = nameEntries(chunks);
  return {
    language,
    ...(inverted.hasEnglish && { hasEnglish: true }),
    pageCount: pages.length,
    chunkCount: chunks.length,
    lengths: inverted.lengths,
    pages: list.add([encodeVarints(pages.map((page) => page.chunks.length))]),
    records: writeDictionary(new Map(records), list, shardBytes),
    terms: writeDictionary(termEntries(inverted, inlinePostings), list, shardBytes),
    spellings: writeDictionary(spellingEntries(inverted), list, shardBytes),
    text: writeText(chunks, list),
    ...(names && { names: writeDictionary(names, list, shardBytes) }),
  };
}

function termEntries({ terms }: InvertedIndex, inlinePostings: number): Entries {
  const keys = terms.keys();
  const common = new Set(
    keys.filter((key) => terms.sizeOf(key) > Math.min(MAX_INLINE_POSITIONS, inlinePostings)),
  );
  return {
    keys: () => [...keys, ...Array.from(common, (key) => key + WHOLE_MARK)],
    get(key) {
      const term = terms.get(key.endsWith(WHOLE_MARK) ? key.slice(0, -1) : key)!;
      return encodeTerm(
        common.has(key) ? { ...term, ...heaviest(term, inlinePostings), positions: [] } : term,
      );
    },
  };
}

function spellingEntries({ spellings }: InvertedIndex): Entries {
  const initials = new Map<string, string>();
  const loose = [...spellings].filter(([word]) => word.length >= MIN_LOOSE_LENGTH && /^\p{Ll}+$/u.test(word));
  for (const [word] of loose.sort((a, b) => b[1].chunks - a[1].chunks)) {
    const ending = ENDING_MARK + word.slice(1);
    initials.set(ending, (initials.get(ending) ?? "") + word[0]);
  }
  return {
    keys: () => [...spellings.keys(), ...initials.keys()],
    get: (key) =>
      initials.has(key) ? encodeJson(initials.get(key)) : encodeVarints([spellings.get(key)!.chunks]),
  };
}
