/** The text of consecutive chunks, a few to a blob, so that an excerpt costs a small download. */
import type { Chunk, Origin } from "../documents/chunks.ts";
import { metadataFromJson, metadataToJson } from "../documents/metadata.ts";
import { type Bytes, decodeJson, encodeJson } from "../util/bytes.ts";
import type { BlobList } from "./blobs.ts";
import type { SegmentInfo } from "./manifest.ts";

const CHUNKS_PER_BLOB = 8;
/** A page's metadata and details go into each of its blobs, unless they are longer than this: then only into the first. */
const MAX_REPEATED_LENGTH = 8000;

/** With `wholeAt`, the rest is stored with that chunk. */
export type StoredPage = Chunk["page"] & { wholeAt?: number };

/** The page is 0 where it is that of the row before. */
type Row = [
  page: (Omit<StoredPage, "metadata"> & { metadata?: object }) | 0,
  headings: string[],
  anchor: string,
  text: string,
  more?: Pick<Chunk, "sentences"> & { origin?: Origin },
];

export function writeText(chunks: readonly Chunk[], list: BlobList): SegmentInfo["text"] {
  const chunksPerBlob = Math.ceil(CHUNKS_PER_BLOB * list.shardScale);
  const blobs: Bytes[] = [];
  let current: { id: string; again: Row[0] } | undefined;
  const store = (page: Chunk["page"], chunk: number): Row[0] => {
    if (page.id === current?.id) return current.again;
    const whole = { ...page, metadata: page.metadata && metadataToJson(page.metadata) };
    const { metadata, details, ...rest } = whole;
    const isLong = JSON.stringify([metadata, details]).length > MAX_REPEATED_LENGTH;
    current = { id: page.id, again: isLong ? { ...rest, wholeAt: chunk } : whole };
    return whole;
  };
  for (let first = 0; first < chunks.length; first += chunksPerBlob) {
    const rows = chunks
      .slice(first, first + chunksPerBlob)
      .map(({ page, headings, anchor, text, origin, sentences }, at, all): Row => {
        const stored = page.id === all[at - 1]?.page.id ? 0 : store(page, first + at);
        return origin || sentences
          ? [stored, headings, anchor, text, { origin, sentences }]
          : [stored, headings, anchor, text];
      });
    blobs.push(encodeJson(rows));
  }
  return { first: list.add(blobs), chunksPerBlob };
}

/** `resolve` makes whole addresses of the stored ones. */
export function parseText(blob: Bytes, resolve: (url: string) => string): Chunk[] {
  let page: Chunk["page"];
  return decodeJson<Row[]>(blob).map(([stored, headings, anchor, text, more]) => {
    if (stored) {
      const { metadata, details, ...rest } = stored;
      page = {
        ...rest,
        url: resolve(rest.url),
        ...(metadata && { metadata: metadataFromJson(metadata) }),
        ...(details && { details: details.image ? { ...details, image: resolve(details.image) } : details }),
      };
    }
    return { page, headings, anchor, text, ...more };
  });
}
