import type { Document } from "../../core/documents/document.ts";

/** A line of a BEIR folder's `corpus.jsonl`. */
export interface BeirRecord {
  id: string;
  title: string;
  text: string;
}

export function beirDocument({ id, title, text }: BeirRecord): Document {
  return { id, url: encodeURIComponent(id), title, sections: [{ headings: [], anchor: "", text }] };
}
