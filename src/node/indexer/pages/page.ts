import type { Document } from "../../../core/documents/document.ts";
import type { PageHints } from "../../../core/documents/html/html.ts";
import { sectionsOf } from "../../../core/documents/html/outline.ts";
import { MAX_HEADING_LENGTH } from "../../../core/documents/html/text.ts";
import { type Draft, type DraftLine, lettersOf } from "../template/draft.ts";
import { linksIn } from "../template/links.ts";

/** A page, a PDF or a record, before its address, breadcrumbs and keys are settled. */
export type Page = Omit<Document, "url"> & { url?: string; hints: PageHints; copyOf?: string };

/** Makes a page of the lines that are content. */
export function pageOf(draft: Draft): Page {
  const { id, title, language, lines, headline, hints, boost, definition, copyOf } = draft;
  const at = headline ? lines.indexOf(headline) : 0;
  const isKept = (line: DraftLine) => !line.omitted && line !== headline;
  const [before, after] = [lines.slice(0, at).filter(isKept), lines.slice(at).filter(isKept)];
  // A heading that comes before the page's own does not reach past it.
  const aside = before.splice(before.findIndex(({ level }) => level) >>> 0);
  const isNamed =
    !headline ||
    (headline.text.length <= MAX_HEADING_LENGTH && (!draft.details.given.title || headline.text === title));
  const opening = isNamed ? [] : [{ ...headline, level: undefined }];
  const sections = [[...opening, ...before, ...after], aside].flatMap(sectionsOf);

  const start = lettersOf(
    after
      .slice(0, 20)
      .map(({ text }) => text.slice(0, 200))
      .join(),
  );
  const isRepeated = (text: string) => start.includes(lettersOf(text).slice(0, 80));
  const unseenText = [hints.description, hints.keywords]
    .filter((text) => text && !isRepeated(text))
    .join("\n");
  if ((unseenText || definition) && sections.length === 0)
    sections.push({ headings: [], anchor: "", text: "" });
  if (unseenText) sections[0]!.unseenText = [unseenText, sections[0]!.unseenText ?? []].flat().join("\n");
  if (definition)
    sections[0]!.definitions = [{ ...definition, at: "title" }, ...(sections[0]!.definitions ?? [])];

  const details = detailsOf(draft, after);
  return {
    id,
    title,
    language,
    sections,
    links: linksIn(
      lines.filter(({ omitted }) => !omitted),
      id,
    ),
    ...(Object.keys(details).length > 0 && { details }),
    ...(boost !== 1 && { boost }),
    ...(copyOf && { copyOf }),
    hints,
  };
}

/** The page's own details, over its first picture, over its defaults. */
function detailsOf({ details, spare }: Draft, lines: readonly DraftLine[]): Record<string, string> {
  const { title: _given, ...given } = details.given;
  const { title: _default, ...defaults } = details.defaults;
  const picture = spare.picture ?? lines.flatMap(({ pictures }) => pictures ?? []).find(({ src }) => src);
  // A description goes only with its own image.
  if (given.image || picture) delete defaults.image_alt;
  const automatic = picture &&
    !given.image && { image: picture.src, ...(picture.alt && { image_alt: picture.alt }) };
  return { ...defaults, ...automatic, ...given };
}
