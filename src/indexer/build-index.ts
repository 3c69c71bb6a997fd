import { chunksOf } from "../documents/chunks.ts";
import type { Document } from "../documents/document.ts";
import { InklingError } from "../errors.ts";
import { encodePostings } from "../keyword/postings.ts";
import { weigh } from "../keyword/weigh.ts";
import { BlobList } from "../store/blobs.ts";
import { type Bytes, encodeVarints } from "../store/bytes.ts";
import { writeDictionary } from "../store/dictionary.ts";
import type { IndexInfo, SegmentInfo } from "../store/manifest.ts";
import { writeText } from "../store/text.ts";
import { Analyser } from "../words/analyser.ts";
import { buildMeaning } from "./build-meaning.ts";
import type { Embedder } from "./embedder.ts";
import { fingerprint } from "./files.ts";

/** Keeps the largest blob, the codes' tail, under the 25 MiB that hosts allow. */
const MAX_CHUNKS = 750_000;
/** Before compression. Smaller shards would save less than their headers cost. */
const SHARD_BYTES = { terms: 5000, spellings: 4000, words: 5000 };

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
    chunkCount: chunks.length,
    pages: list.add([encodeVarints(pages.map((page) => page.length))]),
    terms: writeDictionary(mapValues(weighing.postings, encodePostings), SHARD_BYTES.terms, list),
    spellings: writeDictionary(
      mapValues(weighing.spellings, (count) => encodeVarints([count])),
      SHARD_BYTES.spellings,
      list,
    ),
    text: writeText(chunks, list),
    vectors: meaning && { head: list.add([meaning.head]), tail: meaning.tail && list.add([meaning.tail]) },
  }));
  const info: IndexInfo = { language, averageLengths: weighing.averageLengths, segments: [segment] };
  if (embedder && meaning) {
    info.meaning = inFolder((list) => ({
      embedder: embedder.info,
      dimensions: embedder.dimensions,
      words: writeDictionary(meaning.wordTable, SHARD_BYTES.words, list),
      projection: meaning.projection && list.add([meaning.projection]),
    }));
  }
  return { info, folders, embeddedChunks: meaning?.embeddedChunks ?? 0 };
}

function mapValues<From, To>(map: ReadonlyMap<string, From>, convert: (value: From) => To): Map<string, To> {
  return new Map(Array.from(map, ([key, value]) => [key, convert(value)]));
}
