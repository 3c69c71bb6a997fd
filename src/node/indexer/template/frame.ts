/** The frame: what recurs on most pages, whatever it is called. */
import type { Addresses } from "../../../core/documents/addresses.ts";
import { countOf, groupBy } from "../../../core/util/maps.ts";
import { type Draft, type DraftLine, keptLines } from "./draft.ts";
import { sharedKeys } from "./majority.ts";

const RECURS = "recurs on most pages";
/** A line of this many characters is prose, and not a label. */
export const PROSE_LENGTH = 60;

/** Many things may cost the same. */
const PRICE = /^\P{L}*\p{Sc}\P{L}*$/u;

/** Too few pages to tell what is usual. */
const FEW_PAGES = 2;

/** Leaves out the headers and asides that most pages have, whatever each says. */
export function omitAsides(pages: readonly Draft[]): void {
  for (const [{ lines }, shared] of sharedKeys(pages, ({ lines }) =>
    lines.flatMap(({ aside }) => aside ?? []),
  )) {
    for (const line of lines)
      if (line.aside && (pages.length <= FEW_PAGES || shared.has(line.aside)))
        line.omitted = "a header or an aside";
  }
}

/** The lines that most pages have too, in the same place. */
export function recurringLines(pages: readonly Draft[]): Set<DraftLine> {
  const keys = new Map(
    pages.map((page) => [page, page.lines.map(({ slot, level, text }) => `${level ?? slot} ${text}`)]),
  );
  const shared = sharedKeys(pages, (page) => keys.get(page)!);
  return new Set(
    pages.flatMap((page) =>
      page.lines.filter(({ text }, at) => text && shared.get(page)!.has(keys.get(page)![at]!)),
    ),
  );
}

/** Leaves out the recurring lines, but for those that belong to a page's own text. Headings are left for later. */
export function omitFrame(pages: readonly Draft[], recurring: ReadonlySet<DraftLine>): void {
  const isOwn = (line: DraftLine) => !!line.text && !line.omitted && !recurring.has(line);
  // Where pages differ only in their titles, the rest is what they say.
  if (2 * pages.filter((page) => keptLines(page).some(isOwn)).length < pages.length) return;
  const slots = contentSlots(pages, isOwn);
  for (const { lines } of pages.filter(({ isExplicit }) => !isExplicit)) {
    const ownBoxes = new Set(lines.filter(isOwn).map(({ box }) => box));
    const isProse = (line: DraftLine) => isOwn(line) && line.text.length >= PROSE_LENGTH && !line.links;
    const [first, last] = [lines.findIndex(isProse), lines.findLastIndex(isProse)];
    const isContent = ({ text, box, slot, links, weighted, code, depth }: DraftLine, at: number) =>
      weighted ||
      PRICE.test(text) ||
      // A definition, its signature and its first sentence.
      lines.slice(Math.max(0, at - 2), at + 1).some(({ definitions }) => definitions && !links) ||
      ((ownBoxes.has(box) || slots.has(slot)) && links?.[0]?.text !== text) ||
      (first >= 0 && first < at && at < last && (text.length >= PROSE_LENGTH / 2 || code || depth));
    for (const [at, line] of lines.entries())
      if (recurring.has(line) && !line.level && !line.definitions && !isContent(line, at))
        line.omitted ??= RECURS;
  }
}

/** The named places that several pages fill with text of their own, though others share theirs: a product's description. */
function contentSlots(pages: readonly Draft[], isOwn: (line: DraftLine) => boolean): Set<string | undefined> {
  const filled = pages.flatMap(({ lines }) => {
    const boxes = [
      ...groupBy(
        lines.filter(({ slot, text }) => text && slot?.includes(".")),
        ({ box }) => box,
      ).values(),
    ];
    return [
      ...new Set(
        boxes.filter((box) => box.every((line) => isOwn(line) && !line.links)).map(([line]) => line!.slot),
      ),
    ];
  });
  return new Set([...countOf(filled)].filter(([, count]) => count > FEW_PAGES).map(([slot]) => slot));
}

/** Leaves out the recurring headings that have lost what stood under them. */
export function omitEmptyHeadings({ lines, headline }: Draft, recurring: ReadonlySet<DraftLine>): void {
  /** The nearest lines below: any that has text, and one that is kept. */
  let next: DraftLine | undefined;
  let nextKept: DraftLine | undefined;
  for (const line of lines.toReversed()) {
    if (!line.text) continue;
    if (line.level && line !== headline && !line.omitted && !line.definitions && recurring.has(line)) {
      const hasContent = nextKept && nextKept !== headline && (nextKept.level ?? Infinity) > line.level;
      if (!hasContent || (next?.omitted && !nextKept!.level && nextKept!.box !== line.box && !headline))
        line.omitted = next?.omitted ?? RECURS;
    }
    next = line;
    if (!line.omitted) nextKept = line;
  }
}

/** A logo, or a button for donations, is neither a page's picture nor its words. */
export function omitRecurringPictures(pages: readonly Draft[], addresses: Addresses): void {
  const keyOf = ({ id, hints: { base } }: Draft, src: string) =>
    (src && addresses.image(src, { id, base })) ?? "";
  const shared = sharedKeys(pages, (page) =>
    page.lines.flatMap(({ pictures = [] }) => pictures.map(({ src, alt }) => keyOf(page, src) || alt)),
  );
  for (const [page, keys] of shared) {
    for (const line of keys.size > 0 ? page.lines : [])
      line.pictures &&= line.pictures.filter(({ src, alt }) => !keys.has(keyOf(page, src) || alt));
  }
}
