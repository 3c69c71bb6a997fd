import type { Phrase } from "../keyword/lexicon.ts";
import { chunksWithPhrase } from "../keyword/positions.ts";
import { type Filter, matcher } from "./filter.ts";
import { pagesOf, type Segments } from "./segments.ts";

/** Which pages a list may hold, and how many. */
export interface Scope {
  depth: number;
  filter?: Filter;
  phrases?: readonly Phrase[];
  exclusions?: readonly Phrase[];
}

/**
 * A score for each chunk to add to: 0, or minus infinity where the page is deleted or out of scope.
 * Every list starts from this, so no list can return such a page and none is cut before it is filtered.
 */
export async function initialScores(
  segments: Segments,
  { filter = {}, phrases = [], exclusions = [] }: Omit<Scope, "depth">,
): Promise<Float32Array<ArrayBuffer>> {
  const pagesOfEach = (all: readonly Phrase[]) =>
    Promise.all(all.map((phrase) => pagesWith(segments, phrase)));
  const [starts, records, required, forbidden] = await Promise.all([
    segments.pageStarts(),
    Object.keys(filter).length > 0 ? segments.records() : [],
    pagesOfEach(phrases),
    pagesOfEach(exclusions),
  ]);
  const scores = new Float32Array(segments.chunkCount);
  const exclude = (page: number) => scores.fill(-Infinity, starts[page], starts[page + 1]);
  for (const { firstPage, deleted } of segments.parts) for (const page of deleted) exclude(firstPage + page);
  const matches = matcher(filter);
  for (let page = 0; page < records.length; page++) if (!matches(records[page]!.metadata)) exclude(page);
  for (const pages of forbidden) for (const page of pages) exclude(page);
  for (const pages of required)
    for (let page = 0; page < segments.pageCount; page++) if (!pages.has(page)) exclude(page);
  return scores;
}

export async function pagesWith(segments: Segments, phrase: Phrase): Promise<Set<number>> {
  const pages = new Set<number>();
  await segments.each(async ({ segment, firstPage, deleted }) => {
    const chunksWith = async (words: string[]) =>
      words.length === 1
        ? (await segment.postings(words[0]!, true)).chunks
        : chunksWithPhrase(await Promise.all(words.map((word) => segment.positioned(word))));
    const [starts, ...lists] = await Promise.all([segment.pageStarts(), ...phrase.map(chunksWith)]);
    for (const page of lists.flatMap((chunks) => pagesOf(chunks, starts)))
      if (!deleted.has(page)) pages.add(firstPage + page);
  });
  return pages;
}

/** Whether the best of the whole index may not be enough, since pages are left out or all matches are wanted. */
export function needsAll({ depth, filter = {}, phrases = [], exclusions = [] }: Scope): boolean {
  return depth === Infinity || phrases.length + exclusions.length > 0 || Object.keys(filter).length > 0;
}
