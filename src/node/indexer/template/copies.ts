/** Pages that repeat others: one page at several addresses, and a whole book on one page. */
import type { Addresses } from "../../../core/documents/addresses.ts";
import { getOrAdd } from "../../../core/util/maps.ts";
import { type Draft, type DraftLine, keptLines, lettersOf } from "./draft.ts";

const OPENING_LETTERS = 40;
/** A shorter line may be on two pages by chance. */
const MIN_TELLING_LENGTH = 40;
/** A line on more pages than this says nothing of where it came from. */
const MAX_HOLDERS = 40;
const MOSTLY = 0.7;

/** The start of a text's first sentence, which a summary of it has too. */
export function openingOf(text: string): string {
  return lettersOf(text.slice(0, 2 * OPENING_LETTERS).split(/[.!?]\s|[。…\n]/, 1)[0]!).slice(
    0,
    OPENING_LETTERS,
  );
}

/** A page's lines or sentences that are long enough to be known again. */
export function fingerprintOf(texts: readonly string[]): Set<string> {
  return new Set(texts.filter(({ length }) => length >= MIN_TELLING_LENGTH).map(openingOf));
}

/** Tells whether a text is little but several of these pages, one after another. */
export function compilationFinder(
  fingerprints: readonly ReadonlySet<string>[],
): (fingerprint: ReadonlySet<string>, share?: number) => boolean {
  const holders = new Map<string, ReadonlySet<string>[]>();
  for (const fingerprint of fingerprints)
    for (const opening of fingerprint) getOrAdd(holders, opening, () => []).push(fingerprint);
  return (whole, share = MOSTLY) => {
    const counts = new Map<ReadonlySet<string>, number>();
    for (const opening of whole) {
      const all = holders.get(opening) ?? [];
      for (const part of all.length > MAX_HOLDERS ? [] : all)
        if (part.size < MOSTLY * whole.size) counts.set(part, (counts.get(part) ?? 0) + 1);
    }
    const covered = new Set<string>();
    let parts = 0;
    for (const [part, count] of counts) {
      const before = covered.size;
      if (count >= share * part.size)
        for (const opening of part) if (whole.has(opening)) covered.add(opening);
      if (covered.size - before >= part.size / 2) parts++;
    }
    return parts >= 3 && covered.size >= share * whole.size;
  };
}

/** Gives the copies among these pages their reason for being `dropped`. */
export function dropCopies(
  pages: readonly Draft[],
  addresses: Addresses,
  mustStay: (page: Draft) => boolean,
): void {
  const textsOf = (page: Draft) => keptLines(page).map(({ text }) => text);
  const byId = new Map(pages.map((page) => [page.id, page]));
  // What follows a link may be a teaser, which makes a listing and no copy.
  const isLink = ({ text, links = [] }: DraftLine) =>
    links.some((link) => 2 * link.text.length > text.length);
  const isUnlinked = (_: DraftLine, at: number, lines: DraftLine[]) =>
    !lines.slice(Math.max(0, at - 1), at + 1).some(isLink);
  const fingerprints = new Map(
    pages.map((page) => [
      page,
      fingerprintOf(
        keptLines(page)
          .filter(isUnlinked)
          .map(({ text }) => text),
      ),
    ]),
  );
  const isCompilation = compilationFinder([...fingerprints.values()]);
  const sourceOf = ({ id, hints: { canonical, base } }: Draft) =>
    byId.get((canonical && addresses.page(canonical, { id, base })) || id);
  const isAlike = (page: Draft, source: Draft) => {
    const known = new Set(textsOf(source));
    return (
      page.title === source.title &&
      textsOf(page)
        .filter((text) => !known.has(text))
        .join().length <=
        (1 - MOSTLY) * textsOf(page).join().length
    );
  };
  for (const page of pages) {
    if (mustStay(page)) continue;
    const source = sourceOf(page);
    if (source && source !== page && sourceOf(source) === source && isAlike(page, source))
      page.copyOf = source.id;
    else if (!page.isExplicit && isCompilation(fingerprints.get(page)!)) page.dropped = "other pages in one";
  }
}
