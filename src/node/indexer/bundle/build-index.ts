import { analyserFor, rulesName } from "../../../core/analysis/analysers.ts";
import { englishWords } from "../../../core/analysis/english-words.ts";
import { chunksOf } from "../../../core/documents/chunks.ts";
import type { Document } from "../../../core/documents/document.ts";
import { badInput } from "../../../core/errors.ts";
import { BlobList } from "../../../core/format/blobs.ts";
import { writeDictionary } from "../../../core/format/dictionary.ts";
import type { DictionaryInfo, IndexInfo, SegmentInfo } from "../../../core/format/manifest.ts";
import { writeSegment } from "../../../core/format/write-segment.ts";
import { invert } from "../../../core/keyword/inverted-index.ts";
import { type Bytes, encodeJson } from "../../../core/util/bytes.ts";
import { encodeProjection } from "../../../core/vectors/projection.ts";
import { fingerprint } from "../../io/files.ts";
import type { BuildEmbedder } from "../../models/embedder.ts";
import { addAnchorText } from "./anchor-text.ts";
import { buildWordTable, embedChunks } from "./build-meaning.ts";
import { type Curation, curatedOf } from "./curation.ts";

/** Keeps the largest blob, the codes' tail, under the 25 MiB that hosts allow. */
const MAX_CHUNKS = 750_000;

/** About 10 kB, so that a common word costs no more on a large site than on a small one. */
const INLINE_POSTINGS = 8000;

/** Sorted words compress well, so these shards can be larger than others. */
const REAL_WORDS_SHARD_BYTES = 10_000;

export interface BuiltIndex {
  embeddedChunks: number;
  /** Cuts it into blobs `shardScale` times the usual size, and adds them, not yet compressed, to `folders`. */
  serialise(shardScale: number, folders: Map<string, Bytes[]>): IndexInfo;
}

/** Makes an index of one segment. Without an embedder it is for keywords only. */
export async function buildIndex(
  documents: readonly Document[],
  language: string,
  embedder?: BuildEmbedder,
  curation: Curation = {},
): Promise<BuiltIndex> {
  const pages = documents.map((document) => ({ chunks: chunksOf(document), metadata: document.metadata }));
  const chunks = pages.flatMap((page) => page.chunks);
  if (chunks.length > MAX_CHUNKS) {
    throw badInput(
      `The site has ${chunks.length} chunks of text, and the limit is ${MAX_CHUNKS}. Index it in parts with --glob.`,
    );
  }
  addAnchorText(documents, pages);
  const analyser = analyserFor(language);
  const embedded = embedder && (await embedChunks(chunks, embedder));
  const inverted = invert(chunks, analyser);
  const wordTable =
    embedder && embedded && (await buildWordTable(chunks, embedded, inverted, analyser, embedder));
  const codes = await embedded?.codes;
  const curated = curatedOf(documents, curation);
  const grammar = rulesName(language);

  const serialise = (shardScale: number, folders: Map<string, Bytes[]>) => {
    const inFolder = <Info>(write: (list: BlobList) => Info) => {
      const list = new BlobList(shardScale);
      const info = write(list);
      const folder = `data/${fingerprint(list.blobs)}`;
      folders.set(folder, list.blobs);
      return { folder, ...info };
    };
    const segment: SegmentInfo = inFolder((list) => ({
      ...writeSegment(pages, language, inverted, list, { inlinePostings: INLINE_POSTINGS }),
      curated: curated && list.add([encodeJson(curated)]),
      vectors: codes && {
        head: list.add([codes.head]),
        tail: codes.tail && list.add([codes.tail]),
        clusters: codes.clusters && list.add(codes.clusters),
      },
    }));
    const info: IndexInfo = { language, grammar: grammar && `languages/${grammar}.js`, segments: [segment] };
    if (analyser.english) {
      info.realWords = inFolder((list) => {
        const { blobs, dictionary } = realWords();
        list.add(blobs);
        return dictionary;
      });
    }
    if (embedder && wordTable) {
      info.meaning = inFolder((list) => ({
        embedder: embedder.info,
        dimensions: embedder.dimensions,
        words: writeDictionary(wordTable, list),
        projection: codes?.projection && list.add([encodeProjection(codes.projection, codes.mean)]),
      }));
    }
    return info;
  };
  return { serialise, embeddedChunks: embedded?.embeddedChunks ?? 0 };
}

let written: { blobs: Bytes[]; dictionary: DictionaryInfo } | undefined;

/** The same for every English index. */
function realWords() {
  if (!written) {
    const [list, none] = [new BlobList(), new Uint8Array()];
    const entries = new Map(englishWords().map((word) => [word, none]));
    written = { dictionary: writeDictionary(entries, list, REAL_WORDS_SHARD_BYTES), blobs: list.blobs };
  }
  return written;
}
