import { chunksOf } from "../documents/chunks.ts";
import type { Document } from "../documents/document.ts";
import { InklingError } from "../errors.ts";

import { weigh } from "../keyword/weigh.ts";
import { BlobList } from "../store/blobs.ts";
import type { Bytes } from "../store/bytes.ts";
import { writeDictionary } from "../store/dictionary.ts";
import type { IndexInfo, SegmentInfo } from "../store/manifest.ts";
import { writeSegment } from "../store/write-segment.ts";
import { Analyser } from "../words/analyser.ts";
import { englishWords } from "../words/english-words.ts";
import { buildMeaning } from "./build-meaning.ts";
import type { Embedder } from "./embedder.ts";
import { fingerprint } from "./files.ts";

/** Keeps the largest blob, the codes' tail, under the 25 MiB that hosts allow. */
const MAX_CHUNKS = 750_000;

/** Sorted words compress well, so these shards can be larger than others. */
const REAL_WORDS_SHARD_BYTES = 10_000;

export interface BuiltIndex {
  info: IndexInfo;
  /** Each folder's blobs, not yet compressed. */
  folders: Map<string, Bytes[]>;
  embeddedChunks: number;
}

/** Makes an index of one segment. Without an embedder it is for keywords only. */
export async function buildIndex(
  documents: readonly Document[],
  language: string,
  embedder?: Embedder,
): Promise<BuiltIndex> {
  const pages = documents.map(chunksOf);
  const chunks = pages.flat();
  if (chunks.length > MAX_CHUNKS) {
    throw new InklingError(
      "bad-input",
      `The site has ${chunks.length} chunks of text, and the limit is ${MAX_CHUNKS}. Index it in parts with --glob.`,
    );
  }
  const analyser = new Analyser(language);
  const weighing = weigh(chunks, analyser);
  const meaning = embedder && (await buildMeaning(chunks, weighing, analyser, embedder));

  const folders = new Map<string, Bytes[]>();
  const inFolder = <Info>(write: (list: BlobList) => Info) => {
    const list = new BlobList();
    const info = write(list);
    const folder = `data/${fingerprint(list.blobs)}`;
    folders.set(folder, list.blobs);
    return { folder, ...info };
  };

  const segment: SegmentInfo = inFolder((list) => ({
    ...writeSegment(
      pages.map((chunks) => ({ chunks })),
      language,
      weighing,
      list,
    ),
    vectors: meaning && { head: list.add([meaning.head]), tail: meaning.tail && list.add([meaning.tail]) },
  }));
  const info: IndexInfo = { language, segments: [segment] };
  if (analyser.english) {
    const none = new Uint8Array();
    info.realWords = inFolder((list) =>
      writeDictionary(new Map(englishWords().map((word) => [word, none])), list, REAL_WORDS_SHARD_BYTES),
    );
  }
  if (embedder && meaning) {
    info.meaning = inFolder((list) => ({
      embedder: embedder.info,
      dimensions: embedder.dimensions,
      words: writeDictionary(meaning.wordTable, list),
      projection: meaning.projection && list.add([meaning.projection]),
    }));
  }
  return { info, folders, embeddedChunks: meaning?.embeddedChunks ?? 0 };
}
