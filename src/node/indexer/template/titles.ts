/** A page's name, without the site's. */
import { TERM_LEVEL } from "../../../core/documents/html/lines.ts";
import { MAX_HEADING_LENGTH } from "../../../core/documents/html/text.ts";
import { type Draft, type DraftLine, lettersOf } from "./draft.ts";
import { PROSE_LENGTH } from "./frame.ts";
import { sharedKeys } from "./majority.ts";

const SEPARATOR = /\s[|\-–—·•»›/:]+\s|[:：]\s|｜|\s\((?=[^()]*\)$)/g;
const MAX_LABEL_LENGTH = 100;
const BANNER = "the site's name";

/** Gives each page its `headline` and its `title`, and returns the names that the site adds to titles. */
export function settleTitles(
  pages: readonly Draft[],
  recurring: ReadonlySet<DraftLine>,
  home: string | undefined,
): string[] {
  const shared = sharedKeys(pages, ({ title }) => [title, ...affixesOf(title)]);
  const names = new Set<string>();
  const sharedKinds = sharedKeys(pages, (page) => (page.title ? [] : page.lines.map(({ kind }) => kind)));
  for (const page of pages) {
    const common = shared.get(page)!;
    const affix = affixesOf(page.title)
      .filter((each) => common.has(each))
      .sort((a, b) => b.length - a.length)[0];
    if (affix) names.add(affix.replace(SEPARATOR, " ").replace(/\)$/, "").trim());
    const own = !affix
      ? page.title
      : page.title.startsWith(affix)
        ? page.title.slice(affix.length)
        : page.title.slice(0, -affix.length);
    // A title that most pages have names none of them.
    const title = common.has(page.title) && page.id !== home ? "" : own;
    page.headline = headlineOf(page, title, recurring, home);
    // Without a <title> or a heading, a page is named where its template names every page.
    if (!page.title)
      page.headline ??= page.lines.find(
        (line) => isLabel(line) && !recurring.has(line) && sharedKinds.get(page)!.has(line.kind),
      );
    const { heading: spare = "" } = page.spare;
    const isSpareOwn = page.spare.isMarked
      ? !page.lines.some(({ text }) => text === spare)
      : holds(title, spare);
    const heading = page.headline?.text ?? (isSpareOwn ? spare : "");
    // A running head repeats the title.
    for (const line of page.lines.slice(0, page.lines.indexOf(page.headline!) + 1))
      if (line !== page.headline && line.text === heading && !page.isExplicit)
        line.omitted = "the page's title";
    const { given, defaults } = page.details;
    page.title = (
      given.title ||
      shorterName(title, heading) ||
      defaults.title ||
      page.title ||
      page.id
    ).slice(0, MAX_HEADING_LENGTH);
  }
  return [...names];
}

function isLabel({ kind, text, links }: DraftLine): boolean {
  return kind.includes(".") && !links && text.length > 0 && text.length <= MAX_LABEL_LENGTH;
}

/** Each start and each end of a title, with the separator that sets it off. */
function affixesOf(title: string): string[] {
  return Array.from(title.slice(0, MAX_HEADING_LENGTH).matchAll(SEPARATOR)).flatMap(
    ({ 0: separator, index }) => [
      title.slice(index),
      ...(separator.includes("(") ? [] : [title.slice(0, index + separator.length)]),
    ],
  );
}

function headlineOf(
  page: Draft,
  title: string,
  recurring: ReadonlySet<DraftLine>,
  home: string | undefined,
): DraftLine | undefined {
  const headings = page.lines.filter(({ level = Infinity, omitted }) => level <= TERM_LEVEL && !omitted);
  const parts = title.split(SEPARATOR).map(lettersOf);
  const first = headings.find(({ level }) => level === 1);
  const isBanner = (line: DraftLine, at: number) => {
    if (line !== first && at > 0) return false;
    const letters = lettersOf(line.text);
    if (letters === lettersOf(title) || (page.id === home && line.level === 1)) return false;
    const leadsHome = line.links?.some(
      ({ path, href, text }) => text === line.text && (path ? path === home : href === "/"),
    );
    const endsTitle =
      parts.length > 1 &&
      letters === parts.at(-1) &&
      headings.some(({ text }) => lettersOf(text) === parts[0]);
    return (line === first && recurring.has(line)) || leadsHome || endsTitle;
  };
  for (const line of page.isExplicit ? [] : headings.filter(isBanner)) line.omitted = BANNER;

  const linksAway = ({ links, text }: DraftLine) =>
    links?.some((link) => link.text === text && link.path && link.path !== page.id);
  const candidates = headings.filter((line) => !line.omitted && !linksAway(line));
  const agrees = ({ text }: { text: string }) =>
    !!title && !!text && (holds(text, title) || holds(title, text));
  const own = candidates.filter((line) => !recurring.has(line) || agrees(line));
  const firstLevel = candidates.filter(({ level }) => level === 1);
  const isLate =
    page.lines
      .slice(0, page.lines.indexOf(firstLevel[0]!) + 1)
      .filter((line) => !recurring.has(line) && line.text.length >= PROSE_LENGTH).length > 1;
  // Several <h1>, or one after the text has begun, are sections where the title or a heading outside the content names the page.
  const isNamed = !!title && (firstLevel.length > 1 || isLate || agrees({ text: page.spare.heading ?? "" }));
  return (
    [...firstLevel.slice(0, 2), ...own.slice(0, 1)].find(agrees) ??
    page.lines.find(({ text, links, omitted }) => text === title && text && !links && !omitted) ??
    (firstLevel[0] === own[0] && !isNamed ? own[0] : undefined) ??
    (title ? undefined : ((firstLevel[1] ? undefined : firstLevel[0]) ?? (page.title ? own[0] : undefined)))
  );
}

/** Whether the words of one text stand together in another. */
function holds(text: string, part: string): boolean {
  const wordsOf = (each: string) =>
    ` ${each
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(" ")} `;
  return wordsOf(text).includes(wordsOf(part));
}

/** A heading may add a label or a number to the title: "git-add(1) Manual Page", "Appendix B Installing". */
function shorterName(title: string, heading: string): string {
  const isNumbered =
    heading.endsWith(title) && /^(\p{L}+ )?[\dA-Z][\d.]* $/u.test(heading.slice(0, -title.length));
  return title && (!heading || isNumbered || heading.startsWith(`${title} `)) ? title : heading;
}
