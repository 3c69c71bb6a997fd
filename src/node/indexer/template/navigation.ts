/** The lines of an article that only lead elsewhere: menus, tables of contents, pagers and teasers. */
import { groupBy } from "../../../core/util/maps.ts";
import { type Draft, type DraftLine, keptLines } from "./draft.ts";
import { PROSE_LENGTH } from "./frame.ts";
import type { References } from "./references.ts";

const LINKS = "links to other pages";
const TEASER = "a teaser for another page";
const MAX_PAGER_ROWS = 3;

/** A line of links that stands alone within the text is part of it. */
export function omitNavigation(page: Draft, references: References): void {
  const lines = keptLines(page).filter(({ text }) => text);
  const isLinks = (line: DraftLine | undefined) =>
    !!line && !line.level && !line.definitions && !line.weighted && references.isLinks(line);
  const isProse = (line: DraftLine) =>
    line.text.length >= PROSE_LENGTH && (references.labelOf(line)?.length ?? Infinity) > PROSE_LENGTH;
  const isPager = (line: DraftLine) =>
    references.labelOf(line) ||
    line.links![1] ||
    references.targetOf(line.links![0]!)?.title === line.links![0]!.text;
  // A link to a listing that is gone is a tag, and its words are the page's own.
  const isTags = ({ links }: DraftLine) => links!.every((link) => references.targetOf(link)?.dropped);

  const [first, last] = [lines.findIndex(isProse), lines.findLastIndex(isProse)];
  /** The page that the last heading is a link to. A blog's front page shows whole posts under such headings. */
  let quoted: Draft | undefined;
  for (const [at, line] of lines.entries()) {
    const before = lines[at - 1];
    if (quoted && references.quotes(line, quoted)) line.omitted = TEASER;
    else if (line.level) {
      quoted = references
        .othersIn(line, page)
        .find(({ title }) => title === line.text && title !== page.title);
      if (quoted && lines[at + 1] && references.quotes(lines[at + 1]!, quoted)) line.omitted = TEASER;
    }
    if (line.omitted) continue;
    // A signature is mostly links to types.
    if (before?.definitions && before.level) continue;
    if (isLinks(line)) {
      const isInRun = isLinks(before) || isLinks(lines[at + 1]);
      if (!isTags(line) && (isInRun || ((at < first || at > last) && isPager(line)))) line.omitted = LINKS;
    } else if (before && references.isLinks(before)) {
      if (references.othersIn(before, page).some((source) => references.isTeaser(line, source)))
        line.omitted = before.omitted = TEASER;
    }
  }
  // A pager that is a table names the neighbours outside its links.
  for (const rows of groupBy(lines, ({ box }) => box).values()) {
    const isTable =
      rows.length <= MAX_PAGER_ROWS && rows.every(({ kind, links }) => links && kind.startsWith("tr"));
    if (isTable && rows.some(({ omitted }) => omitted)) for (const row of rows) row.omitted = LINKS;
  }
}
