/** What a collection's index consists of. Every write replaces this record, in the same transaction as its data. */

import { ANALYSER_VERSION } from "../../../core/analysis/version.ts";
import type { SegmentInfo } from "../../../core/format/manifest.ts";

export interface State {
  /** Rises whenever a search could find other documents or read other segments. */
  version: number;
  /** For documents that name none. */
  language: string;
  /** What made the stored vectors.  */
  embedder?: { id: string; dimensions?: number };
  segments: StoredSegment[];
  /** The last write of each of the openings that have written most recently. */
  stamps?: Stamp[];
}

/** Names a write, so that it can be sent again when its worker has died without saying whether it was stored. */
export type Stamp = [opening: string, write: number];

export interface StoredSegment extends SegmentInfo {
  /** See `analyserOf`. */
  analyser: string;
  /** The oldest and newest version at which one of its documents was put. It narrows the search for a document. */
  versions: [number, number];
  deleted: number[];
  /** Chunks of pages that are not deleted. */
  living: number;
  /** Living chunks without a vector. */
  pending: number;
  /** How many vectors each block holds. */
  blocks: number[];
}

export const EMPTY_STATE: State = { version: 0, language: "en", segments: [] };

/** A segment with another value than this is indexed again from the stored text. */
export function analyserOf({ language }: State): string {
  return `${ANALYSER_VERSION} ${language}`;
}

export interface Counts {
  documents: number;
  chunks: number;
  /** Chunks that have no vector yet. */
  unembedded: number;
}

export function countsOf({ segments }: State): Counts {
  const sum = (of: (segment: StoredSegment) => number) =>
    segments.reduce((total, segment) => total + of(segment), 0);
  return {
    documents: sum(({ pageCount, deleted }) => pageCount - deleted.length),
    chunks: sum(({ living }) => living),
    unembedded: sum(({ pending }) => pending),
  };
}
