/** What was read from a site or one of its pages, and what was left out and why. */
import { Addresses } from "../../core/documents/addresses.ts";
import type { Document } from "../../core/documents/document.ts";
import type { Unread } from "../../core/documents/html/html.ts";
import { shortened } from "../../core/documents/html/text.ts";
import { badInput } from "../../core/errors.ts";
import { groupBy } from "../../core/util/maps.ts";
import { plural } from "../../core/util/plural.ts";
import { describeLeftOut } from "./left-out.ts";
import type { SitePages } from "./pages/pages.ts";
import type { Draft } from "./template/draft.ts";
import { warningsOf } from "./warnings.ts";

const MAX_FRAME_LINES = 30;
const SHOWN_LENGTH = 100;

export interface SiteReport
  extends Pick<SitePages, "names" | "roots" | "dropped" | "omitted" | "unmatched" | "filters" | "sorts"> {
  versions: string[];
  pages: Pick<Document, "id" | "url" | "title" | "breadcrumbs">[];
  definitions: number;
  /** The lines that were left out of several pages, commonest first. */
  frame: (Unread & { pages: number })[];
  warnings: string[];
}

export interface PageReport extends Partial<Omit<Document, "links">> {
  id: string;
  /** Why it is not indexed, if it is not. */
  dropped?: string;
  unread: Unread[];
}

export function siteReport(site: SitePages): SiteReport {
  const { names, roots, dropped, omitted, unmatched, filters, sorts, documents } = site;
  const lines = site.drafts!.flatMap((draft) => [
    ...new Map(omittedFrom(draft).map((line) => [line.text, line])).values(),
  ]);
  const frame = Array.from(groupBy(lines, ({ text }) => text).values(), (all) => ({
    ...all[0]!,
    pages: all.length,
  }));
  return {
    ...{ names, roots, dropped, omitted, unmatched, filters, sorts },
    versions: [...site.versions.keys()],
    pages: documents.map(({ id, url, title, breadcrumbs }) => ({ id, url, title, breadcrumbs })),
    definitions: documents.flatMap(({ sections }) => sections.flatMap(({ definitions }) => definitions ?? []))
      .length,
    frame: frame
      .filter(({ pages }) => pages > 1)
      .sort((a, b) => b.pages - a.pages)
      .slice(0, MAX_FRAME_LINES),
    warnings: warningsOf(site),
  };
}

export function pageReport({ documents, dropped, drafts }: SitePages, id: string): PageReport {
  const { links: _, ...document } = documents.find((each) => each.id === id) ?? { links: [] };
  const reason = dropped.find((each) => each.id === id)?.reason;
  const draft = drafts!.find((each) => each.id === id);
  if (!reason && !("id" in document))
    throw badInput(`${id} is not read as a page. See --glob, or link to it if it is a PDF.`);
  return {
    id,
    ...document,
    dropped: reason,
    unread: draft ? [...(draft.unread ?? []), ...omittedFrom(draft)] : [],
  };
}

/** The file that a path or an address means. */
export function pageNamed(name: string, files: readonly string[]): string {
  const addresses = new Addresses(files);
  const path = name.replaceAll("\\", "/");
  const id =
    addresses.pageAt(path) ?? addresses.page(/^https?:/.test(path) ? path : `/${path.replace(/^\/+/, "")}`);
  if (id === undefined)
    throw badInput(`The site has no page ${name}. Give its path in the site, or its address.`);
  return id;
}

function omittedFrom({ lines }: Draft): Unread[] {
  return lines.flatMap(({ text, omitted }) => (text && omitted ? { text, reason: omitted } : []));
}

const oneLine = (text: string) =>
  shortened(text.slice(0, 2 * SHOWN_LENGTH).replaceAll("\n", " "), SHOWN_LENGTH);

function block(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`\n${heading}:`, ...lines.map((line) => `  ${line}`)] : [];
}

function fields(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value]) => (value ? `${`${name}:`.padEnd(14)}${value}` : []));
}

export function describeSite(report: SiteReport): string {
  const { pages, dropped, frame } = report;
  return [
    ...block(
      "Pages",
      pages.map(({ id, title, breadcrumbs = [] }) => `${id}: ${[...breadcrumbs, title].join(" > ")}`),
    ),
    ...block(
      "Dropped",
      dropped.map(({ id, reason }) => `${id}: ${reason}`),
    ),
    ...block(
      "Left out of several pages",
      frame.map(({ text, reason, pages }) => `${oneLine(text)} (${plural(pages, "page")}: ${reason})`),
    ),
    `\nRead ${plural(pages.length, "page")}, which define ${plural(report.definitions, "name")}.`,
    ...fields({
      "Site's name": report.names.join("; "),
      "Deployed at": report.roots.join(" "),
      Versions: report.versions.join(", "),
      Filters: report.filters.join(", "),
      "Sort keys": report.sorts.join(", "),
    }),
    ...describeLeftOut(report, ""),
    ...report.warnings,
  ]
    .join("\n")
    .trim();
}

export function describePage({ id, dropped, sections = [], unread, ...page }: PageReport): string {
  const pairs = (values: object = {}) =>
    Object.entries(values)
      .map(([key, value]) => `${key} = ${[value].flat().join(", ")}`)
      .join("; ");
  return [
    ...fields({
      Page: id,
      Dropped: dropped,
      Title: page.title,
      Address: page.url === undefined ? undefined : `/${page.url}`,
      Language: page.language,
      Breadcrumbs: page.breadcrumbs?.join(" > "),
      "Filters, sort": pairs(page.metadata),
      Details: pairs(page.details),
    }),
    ...block(
      "Sections",
      sections.flatMap(({ headings, anchor, text, unseenText, definitions = [] }) => [
        `${headings.join(" > ") || "(top)"}${anchor && `  #${anchor}`}`,
        ...(text ? [`    ${oneLine(text)}`] : []),
        ...(unseenText ? [`    also found by: ${oneLine(unseenText)}`] : []),
        ...definitions.map(({ name, anchor }) => `    defines ${name.join(".")}${anchor && `  #${anchor}`}`),
      ]),
    ),
    ...Array.from(
      groupBy(unread, ({ reason }) => reason),
      ([reason, all]) =>
        block(
          `Left out (${reason})`,
          all.map(({ text }) => oneLine(text)),
        ),
    ).flat(),
  ].join("\n");
}
