import { Analyser, wordsOf } from "../analysis/analyser.ts";
import type { Lexicon } from "../keyword/lexicon.ts";
import type { Meaning } from "./meaning.ts";
import type { Segments } from "./segments.ts";

/** All that an engine reads: segments in one language or several, and their vectors. */
export class SearchIndex {
  /** Those of the segments, largest first, and English, in which any site may be asked. */
  readonly analysers: Analyser[];

  constructor(
    readonly segments: Segments,
    readonly meaning: Meaning | undefined,
    readonly isRealWord: Lexicon["isRealWord"],
  ) {
    const largestFirst = segments.parts
      .map(({ segment }) => segment)
      .sort((a, b) => b.info.chunkCount - a.info.chunkCount);
    this.analysers = [...new Set(largestFirst.map(({ analyser }) => analyser))];
    if (!this.analysers.some(({ english }) => english)) this.analysers.push(new Analyser("en"));
  }

  /** That of the language whose stop words the text has most of. */
  analyserOf(text: string): Analyser {
    if (this.analysers.length === 1) return this.analysers[0]!;
    const words = wordsOf(this.analysers[0]!.tokens(text));
    const fit = (analyser: Analyser) => words.filter((word) => analyser.isStopWord(word)).length;
    return this.analysers.reduce((best, analyser) => (fit(analyser) > fit(best) ? analyser : best));
  }
}
