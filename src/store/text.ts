/** The text of consecutive chunks, a few to a blob, so that an excerpt costs a small download. */
import type { Chunk } from "../documents/chunks.ts";
import type { Origin } from "../documents/origin.ts";
import type { BlobList } from "./blobs.ts";
import { type Bytes, decodeJson, encodeJson } from "./bytes.ts";
import type { SegmentInfo } from "./manifest.ts";

const CHUNKS_PER_BLOB = 8;
/** Blobs grow rather than multiply past this, since hosts limit the number of files. */
const MAX_BLOBS = 10_000;

type Row = [
  id: string,
  url: string,
  title: string,
  headings: string[],
  anchor: string,
  text: string,
  origin: Origin | null,
];

export function writeText(chunks: readonly Chunk[], list: BlobList): SegmentInfo["text"] {
  const chunksPerBlob = Math.max(CHUNKS_PER_BLOB, Math.ceil(chunks.length / MAX_BLOBS));
  const blobs: Bytes[] = [];
  for (let first = 0; first < chunks.length; first += chunksPerBlob) {
    const rows = chunks
      .slice(first, first + chunksPerBlob)
      .map(
        ({ page, headings, anchor, text, origin }): Row => [
          page.id,
          page.url,
          page.title,
          headings,
          anchor,
          text,
          origin ?? null,
        ],
      );
    blobs.push(encodeJson(rows));
  }
  return { first: list.add(blobs), chunksPerBlob };
}

export function parseText(blob: Bytes): Chunk[] {
  return decodeJson<Row[]>(blob).map(([id, url, title, headings, anchor, text, origin]) => ({
    page: { id, url, title },
    headings,
    anchor,
    text,
    origin: origin ?? undefined,
  }));
}
