import type { Analyser } from "../analysis/analyser.ts";
import type { Lexicon } from "../keyword/lexicon.ts";
import { spellingHash } from "../keyword/term.ts";
import { pagesWith } from "./scope.ts";
import type { Segments } from "./segments.ts";

/** What the segments know of words, for a query in the language of `analyser`. */
export function lexiconOf(
  segments: Segments,
  analyser: Analyser,
  isRealWord: Lexicon["isRealWord"],
): Lexicon {
  const terms = (word: string) => segments.each(({ segment }) => segment.term(word));
  return {
    count: async (word) => segments.countLiving(await segments.each(({ segment }) => segment.postings(word))),
    isSpelled: async (word) =>
      (await terms(word)).some(({ spellings }) => Array.from(spellings).includes(spellingHash(word))),
    async casing(word) {
      const found = (await terms(word)).filter(({ chunks }) => chunks.length > 0);
      return found.length > 0 ? Math.min(...found.map(({ casing }) => casing)) : 0;
    },
    async spellings(prefix) {
      const counts = new Map<string, number>();
      for (const spellings of await segments.each(({ segment }) => segment.spellings(prefix))) {
        for (const { word, count } of spellings) counts.set(word, (counts.get(word) ?? 0) + count);
      }
      return Array.from(counts, ([word, count]) => ({ word, count }));
    },
    endingIn: async (rest) => (await segments.each(({ segment }) => segment.endingIn(rest))).flat(),
    has: async (phrase) => (await pagesWith(segments, phrase)).size > 0,
    hasRealWords: analyser.english && segments.parts.some(({ segment }) => segment.analyser.english),
    isRealWord,
    async synonyms() {
      const all = await segments.each(async ({ segment }) => (await segment.curated())?.synonyms ?? []);
      return [...new Map(all.flat().map((group) => [group.join("\n"), group])).values()];
    },
  };
}
