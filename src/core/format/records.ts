import { type Metadata, metadataFromJson, metadataToJson } from "../documents/metadata.ts";
import { type Bytes, decodeJson, encodeJson } from "../util/bytes.ts";

/** What a segment knows of a page without reading its text. */
export interface PageRecord {
  id: string;
  page: number;
  metadata?: Metadata;
}

export function encodeRecord(page: number, metadata?: Metadata): Bytes {
  return encodeJson(metadata ? [page, metadataToJson(metadata)] : [page]);
}

export function decodeRecord(id: string, bytes: Bytes): PageRecord {
  const [page, metadata] = decodeJson<[number, object?]>(bytes);
  return { id, page, metadata: metadata && metadataFromJson(metadata) };
}
