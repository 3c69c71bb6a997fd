/** Pages that list other pages: tag pages, archives, tables of contents and indexes. */
import type { Addresses } from "../../../core/documents/addresses.ts";
import { TERM_LEVEL } from "../../../core/documents/html/lines.ts";
import { countOf } from "../../../core/util/maps.ts";
import { type Draft, type DraftLine, type DraftLink, keptLines, lengthOf } from "./draft.ts";
import { PROSE_LENGTH } from "./frame.ts";
import { MAX_LABEL_LETTERS, type References } from "./references.ts";

/** The share of a listing that may be text of its own, among its entries. */
const STRAY_SHARE = 0.2;
/** A page with more definitions than this for each entry is a reference, with a table of contents. */
const DEFINING_SHARE = 0.02;
/** So many lines after a link may be its teaser, though they are no copy. */
const TEASER_LINES = 2;
/** From this many entries on a page is an index, whose entries may have a few words of their own. */
const INDEX_ENTRIES = 10;
const SAMPLED_TARGETS = 20;
const SENTENCE_END = /\p{L}{3}[.!?。]$/u;
const PAGER_WORD_LENGTH = 10;
const ITEM = /^(li|dt|dd|tr|td|th|caption)\b/;

interface Listing {
  entries: DraftLine[];
  /** What it says beside them. */
  own: DraftLine[];
  targets: Set<Draft>;
}

/** Leaves out the entries of listings, and drops those that have nothing else. */
export function omitListings(
  pages: readonly Draft[],
  references: References,
  addresses: Addresses,
  mustStay: (page: Draft) => boolean,
): void {
  const listings = new Map<Draft, Listing>();
  for (const page of pages) {
    const listing = listingOf(page, references);
    if (listing) listings.set(page, listing);
  }
  // Pages that list only each other are articles with links at the end.
  const leadsToArticles = ({ targets }: Listing) =>
    2 * [...targets].filter((target) => !listings.has(target)).length >= targets.size;
  const formulas = countOf(
    [...listings].flatMap(([page, { own }]) => [...new Set(own.map((line) => formulaOf(line, page)))]),
  );
  const empty: Draft[] = [];
  for (const [page, listing] of listings) {
    const isSure = leadsToArticles(listing);
    const own = listing.own.filter(
      (line) => !isSure || line.text.length >= 2 * PROSE_LENGTH || formulas.get(formulaOf(line, page))! < 3,
    );
    if (own.length > 0 && !isSure) continue;
    for (const line of listing.entries) line.omitted = "an entry of a listing";
    if (own.length === 0 && !mustStay(page)) empty.push(page);
  }
  // The deepest first, since a list of tags is the parent only of pages that go too.
  for (const page of empty.sort((a, b) => b.id.split("/").length - a.id.split("/").length))
    if (!isParent(page, listings.get(page)!.targets, addresses)) page.dropped = "listing";
}

function listingOf(page: Draft, references: References): Listing | undefined {
  const lines = keptLines(page);
  const leading = leadingLines(lines, page, references);
  if (leading.size === 0) return undefined;
  const namesTarget = ({ links }: DraftLine) => links!.some((link) => references.namesTarget(link));
  if (leading.size < 3 && ![...leading.keys()].some(namesTarget)) return undefined;

  // A page with one or two links to those beside it has a pager, even if all that it shows is a picture.
  const isNeighbour = ({ path, anchor }: DraftLink) => !anchor && folderOf(path ?? "") === folderOf(page.id);
  if (leading.size < 3 && [...leading.keys()].some(({ links }) => links!.some(isNeighbour))) return undefined;

  const isSaid = (line: DraftLine) => !line.level && !references.isLinks(line);
  const first = lines.findIndex((line) => leading.has(line));
  if (
    lengthOf(lines.slice(0, Math.max(0, first - 1)).filter(isSaid)) >
    2 * Math.max(lengthOf(lines.slice(first)), PROSE_LENGTH)
  )
    return undefined;

  const entries = entriesAmong(lines, leading, page, references);
  const isIndex = leading.size >= INDEX_ENTRIES;
  const start = lines.findIndex((line) => entries.has(line));
  const isText = (line: DraftLine) => !!line.text && !entries.has(line) && !references.isLinks(line);
  const [intro, body] = [
    lines.slice(0, start).filter((line) => isText(line) && !line.level),
    lines.slice(start),
  ];
  const strays = body.filter(
    (line) =>
      isText(line) &&
      (!isIndex ||
        (!line.level && (line.text.length >= PROSE_LENGTH / 2 || line.code || SENTENCE_END.test(line.text)))),
  );
  if (lengthOf(strays) > STRAY_SHARE * lengthOf(body)) return undefined;
  if (body.filter((line) => isDefining(line) && !leading.has(line)).length > DEFINING_SHARE * entries.size)
    return undefined;

  // An index has captions, cross-references and teasers of its own too, which say nothing of the page.
  const afterEntry = new Set(
    body.flatMap((line, at) =>
      entries.has(line) && !body[at + 1]?.level ? body.slice(at + 1, at + 1 + TEASER_LINES) : [],
    ),
  );
  const isOwn = (line: DraftLine) =>
    !line.level &&
    (!isIndex ||
      ((!afterEntry.has(line) || (line === body.at(-1) && line.kind.startsWith("p"))) &&
        !line.depth &&
        (line.kind.startsWith("p") || SENTENCE_END.test(line.text))));
  const own = new Set(strays.filter(isOwn));
  return {
    entries: body.filter((line) => !own.has(line) && (own.size === 0 || !line.level || entries.has(line))),
    own: [...intro.filter(isOwn), ...own],
    targets: new Set([...leading.values()].flat()),
  };
}

/** The leading lines, and those beside them that say nothing new: quotations, dates, and words that every entry has. */
function entriesAmong(
  lines: readonly DraftLine[],
  leading: ReadonlyMap<DraftLine, Draft[]>,
  page: Draft,
  references: References,
): Set<DraftLine> {
  const counts = countOf(lines.map(({ text }) => text));
  let recent: Draft[] = [];
  return new Set(
    lines.filter((line, at) => {
      recent = leading.get(line) ?? recent;
      if (leading.has(line)) return true;
      // A date or a picture may stand before the link.
      const nearby = [...recent.slice(0, 2), ...(leading.get(lines[at + 1]!)?.slice(0, 1) ?? [])];
      const sources = nearby.filter(({ title }) => title !== page.title);
      if (sources.some((source) => references.quotes(line, source))) return true;
      const isShort = sources.length > 0 && line.text.length < PROSE_LENGTH && leading.size < INDEX_ENTRIES;
      return (
        isShort &&
        (counts.get(line.text)! >= Math.max(2, leading.size / 2) || references.echoes(line, sources))
      );
    }),
  );
}

/** The lines that are there to lead to other pages, each with those pages. */
function leadingLines(
  lines: readonly DraftLine[],
  page: Draft,
  references: References,
): Map<DraftLine, Draft[]> {
  const candidates = lines.flatMap((line) => {
    const label = references.labelOf(line);
    if (label === undefined || line.code === "block" || line.definitions?.some(({ links }) => links > 0))
      return [];
    const { text, kind, links } = line;
    const isLinks = references.isLinks(line);
    // A pager names its neighbours, and does not list them.
    const hasNext = links!.some(
      ({ href, text }) => href === page.hints.next && text.length <= PAGER_WORD_LENGTH,
    );
    if (hasNext || (isLinks && label && links![1] && !ITEM.test(kind))) return [];
    const opens =
      !!references.targetOf(links![0]!) && !/\p{L}{4}/u.test(text.slice(0, text.indexOf(links![0]!.text)));
    const isShort = label.length <= MAX_LABEL_LETTERS;
    const targets = references.othersIn(line, page);
    const isEntry = opens || (ITEM.test(kind) && links!.some((link) => references.namesTarget(link)));
    const isSure = isLinks || (isShort && isEntry && references.echoes(line, targets.slice(0, 2)));
    const mayBe =
      opens ||
      (ITEM.test(kind) && (label.length <= 2 * MAX_LABEL_LETTERS || (!!line.code && kind[0] === "t")));
    return targets.length > 0 && (isSure || mayBe) ? { line, targets, isSure } : [];
  });
  const chosen = candidates.filter(({ isSure }) => isSure || candidates.length >= INDEX_ENTRIES);
  return new Map(chosen.map(({ line, targets }) => [line, targets]));
}

function folderOf(id: string): string {
  return id.replace(/[^/]*(\/index\.html)?$/, "");
}

/** "3 posts tagged kimchi" and "12 posts tagged bread" are one formula. */
function formulaOf({ text }: DraftLine, { title }: Draft): string {
  const named = new Set(title.toLowerCase().match(/\p{L}+/gu));
  return (
    text
      .toLowerCase()
      .match(/\p{L}+/gu)
      ?.filter((word) => !named.has(word))
      .join(" ")
      .replace(/s\b/g, "") ?? ""
  );
}

/** A chapter that only lists its sections is still a place to go to. */
function isParent(page: Draft, targets: ReadonlySet<Draft>, addresses: Addresses): boolean {
  const leadsTo = (from: Draft, href: string | undefined) =>
    href === undefined ? undefined : addresses.page(href, { id: from.id, base: from.hints.base });
  const folder = page.id.replace(/(\/index)?\.\w+$/, "/");
  const isChild = (target: Draft) =>
    target.id.startsWith(folder) ||
    target.id === leadsTo(page, page.hints.next) ||
    [
      target.hints.up,
      ...[...(target.hints.trail ?? []), ...(target.hints.menu ?? [])].map(({ href }) => href),
    ].some((href) => leadsTo(target, href) === page.id);
  return [...targets].slice(0, SAMPLED_TARGETS).some((target) => !target.dropped && isChild(target));
}

/** An index gives its own terms ids too, to which no other page links. */
function isDefining({ definitions, level = 0 }: DraftLine): boolean {
  return !!definitions?.some(
    ({ name, links }) => name.at(-1)!.length > 1 && (links > 0 || level <= TERM_LEVEL),
  );
}
