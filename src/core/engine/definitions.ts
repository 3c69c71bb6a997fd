/** From a query that is a name to the places that define it. */
import { keyOfName, type StoredDefinition } from "../format/names.ts";
import { isPlainWord, nameInQuery } from "../keyword/names.ts";
import type { Ranking } from "../ranking/pages.ts";
import { initialScores, type Scope } from "./scope.ts";
import { pagesOf, type Segments } from "./segments.ts";

/** How many pages are held on top for a name, and for a word that may not be meant as one. */
const MAX_HELD = { name: 3, word: 1 };
const MIN_UNFINISHED_LENGTH = 3;

export interface Definitions {
  /** Likeliest first, with their chunks numbered over the whole index. */
  places: StoredDefinition[];
  isWord: boolean;
}

/** By the whole name if it has definitions. Else by its start, unless it may be a word: those are completed as words. */
export async function definitionsOf(segments: Segments, typed: string): Promise<Definitions | undefined> {
  const name = nameInQuery(typed);
  if (!name) return undefined;
  const key = keyOfName(name);
  const lookUp = async (isUnfinished: boolean) => {
    const all = await segments.each(async ({ segment, firstChunk }) =>
      (await segment.definitions(key, isUnfinished)).map((place) => ({
        ...place,
        chunk: firstChunk + place.chunk,
      })),
    );
    return all.flat().filter((place) => hasQualifiers(place.name, name));
  };
  const isWord = isPlainWord(name);
  let places = await lookUp(false);
  const mayGoOn = !isWord && key.length >= MIN_UNFINISHED_LENGTH && /^\S*[\p{L}\p{N}_]$/u.test(typed);
  if (places.length === 0 && mayGoOn) places = await lookUp(true);
  const hasCase = (place: StoredDefinition) => place.name.at(-1)!.startsWith(name.at(-1)!);
  const hasAllCase = (place: StoredDefinition) =>
    place.name.slice(-name.length).join().startsWith(name.join());
  const isWhole = (place: StoredDefinition) => place.name.join() === name.join();
  const fitOf = (place: StoredDefinition) =>
    [hasCase, hasAllCase, isWhole].filter((fits) => fits(place)).length;
  // "debug" is a word, and not the setting `DEBUG`. "ioutils" is no word.
  const meant = places.filter((place) => !isWord || hasCase(place) || !isPlainWord(place.name.slice(-1)));
  if (meant.length === 0) return undefined;
  // Few type a word with a capital, so `Model` means the class.
  return {
    places: meant.sort((a, b) => fitOf(b) - fitOf(a)),
    isWord: isWord && !/^\p{Lu}\p{Ll}/u.test(name[0]!),
  };
}

function hasQualifiers(defined: readonly string[], asked: readonly string[]): boolean {
  const own = defined.map((step) => step.toLowerCase());
  // A site may not say in which package or module its outermost names lie.
  return asked
    .slice(Math.max(0, asked.length - own.length), -2)
    .every((step) => own.includes(step.toLowerCase()));
}

/** Marks the pages that have the likeliest definitions in scope, and adds those that are missing. */
export async function withDefinitions(
  segments: Segments,
  ranking: Ranking,
  { places, isWord }: Definitions,
  scope: Scope,
): Promise<Ranking> {
  const [initial, starts] = await Promise.all([initialScores(segments, scope), segments.pageStarts()]);
  const entries = new Map(ranking.map((entry) => [entry.page, entry]));
  let rank = 0;
  for (const { chunk, at, anchor } of places.filter(({ chunk }) => initial[chunk] === 0)) {
    const page = pagesOf([chunk], starts)[0]!;
    const entry = entries.get(page);
    const isHeld = rank < MAX_HELD[isWord ? "word" : "name"];
    if (entry?.definition || (!entry && !isHeld)) continue;
    const definition = { chunk, at, anchor, ...(isHeld && { rank: rank++, isWord }) };
    entries.set(page, { page, score: 0, chunks: [{ chunk, score: 0 }], ...entry, definition });
  }
  return [...entries.values()];
}
