import { Engine } from "../search/engine.ts";
import { Segment } from "../search/segment.ts";
import { Segments } from "../search/segments.ts";
import type { ReadBlob } from "../store/blobs.ts";
import { Dictionary } from "../store/dictionary.ts";
import { blobName, type IndexInfo } from "../store/manifest.ts";
import { analyserFor } from "../words/analyser.ts";
import { SiteMeaning } from "./site-meaning.ts";

export function siteEngine(index: IndexInfo, read: ReadBlob): Engine {
  const analyser = analyserFor(index.language);
  const segments = new Segments(
    index.segments.map((info) => ({ segment: new Segment(info, read), deleted: info.deleted })),
  );
  const { meaning, realWords } = index;
  const words = realWords && new Dictionary(realWords, (number) => read(blobName(realWords.folder, number)));
  const isRealWord = async (word: string) => (await words?.get(word)) !== undefined;
  return new Engine(
    segments,
    analyser,
    meaning && new SiteMeaning(meaning, segments, analyser, read),
    isRealWord,
  );
}
