import { analyserFor } from "../../../core/analysis/analysers.ts";
import { languageKey } from "../../../core/analysis/language-tags.ts";
import { passageOf } from "../../../core/documents/chunks.ts";
import { tracedChunks } from "../../../core/documents/read-text.ts";
import { badInput, messageOf } from "../../../core/errors.ts";
import { BlobList } from "../../../core/format/blobs.ts";
import type { SegmentInfo } from "../../../core/format/manifest.ts";
import { type Page, writeSegment } from "../../../core/format/write-segment.ts";
import { invert } from "../../../core/keyword/inverted-index.ts";
import type { Bytes } from "../../../core/util/bytes.ts";
import type { CollectionDocument } from "../document.ts";
import { MAX_SEGMENT_CHUNKS } from "./merge-policy.ts";
import { analyserOf, type State } from "./state.ts";

/** Larger than a site's: a read costs little here, and every write rewrites the shards' bounds. */
const SHARD_BYTES = 12_000;

/** A segment that is ready to be stored. Making one is the slow part of a write, and needs no transaction. */
export interface NewSegment {
  info: SegmentInfo & { analyser: string };
  blobs: Bytes[];
  /** What the embedder reads of each chunk, by page. */
  pages: { id: string; passages: string[] }[];
}

/** A segment for each language, and more where one would grow too large. */
export function newSegmentsOf(documents: readonly CollectionDocument[], state: State): NewSegment[] {
  const newSegments: NewSegment[] = [];
  const open = new Map<string, { pages: Page[]; chunkCount: number }>();
  const finish = (language: string) => {
    const { pages } = open.get(language)!;
    open.delete(language);
    const others = [...state.segments, ...newSegments.map(({ info }) => info)];
    const inverted = invert(
      pages.flatMap(({ chunks }) => chunks),
      analyserFor(language),
      others,
    );
    const list = new BlobList();
    const folder = crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36);
    newSegments.push({
      info: {
        folder,
        analyser: analyserOf(state),
        ...writeSegment(pages, language, inverted, list, {
          shardBytes: SHARD_BYTES,
          inlinePostings: Infinity,
        }),
      },
      blobs: list.blobs,
      pages: pages.map(({ chunks }) => ({ id: chunks[0]!.page.id, passages: chunks.map(passageOf) })),
    });
  };

  for (const document of documents) {
    const language = languageKey(document.language ?? state.language)!;
    const page = { chunks: chunksOf(document), metadata: document.metadata };
    if (open.has(language) && open.get(language)!.chunkCount + page.chunks.length > MAX_SEGMENT_CHUNKS)
      finish(language);
    const segment = open.get(language) ?? { pages: [], chunkCount: 0 };
    segment.pages.push(page);
    segment.chunkCount += page.chunks.length;
    open.set(language, segment);
  }
  for (const language of [...open.keys()]) finish(language);
  return newSegments;
}

function chunksOf(document: CollectionDocument) {
  try {
    return tracedChunks(document);
  } catch (error) {
    throw badInput(
      `${JSON.stringify(document.id)} cannot be read, so nothing was written. ${messageOf(error)}`,
      error,
    );
  }
}
