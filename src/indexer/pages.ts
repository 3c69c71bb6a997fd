import { statSync } from "node:fs";
import { join } from "node:path";
import picomatch from "picomatch";
import {
  type HtmlOptions,
  htmlReader,
  type PageReading,
  parseHtml,
  type Reading,
} from "../documents/html.ts";
import { check, InklingError, messageOf } from "../errors.ts";
import type { SitePage, SiteRecord } from "../node/options.ts";
import { pageOfRecord } from "./records.ts";
import { type RelatedPages, type RelateOptions, relate } from "./relate.ts";
import { listSite, pathInside, siteRoot, targetOf } from "./site-files.ts";
import { readHtml } from "./text-file.ts";

export const DEFAULT_GLOB = "**/*.{html,htm,xhtml}";
const MAX_PAGE_BYTES = 50_000_000;

export interface PageOptions extends HtmlOptions, RelateOptions {
  /** Which files are pages. Case does not matter. */
  glob?: string;
  /** Which of those to leave out. */
  exclude?: string[];
  /** What is not on disk. */
  pages?: readonly SitePage[];
  records?: readonly SiteRecord[];
}

/** A page as it reads on its own. */
export type Page = PageReading & { id: string; url?: string };

export interface SitePages extends RelatedPages {
  dropped: { id: string; reason: string }[];
}

/** Reads a site's pages, in the order of their paths, and then its records. No link is followed out of the site. */
export function readPages(site: string | undefined, options: PageOptions): SitePages {
  const root = site && siteRoot(site);
  const read = htmlReader(options);
  const isExcluded = picomatch(options.exclude ?? [], { nocase: true });
  const isPage = picomatch(options.glob ?? DEFAULT_GLOB, { nocase: true });
  const given = givenPages(options.pages ?? []);
  const { files: onDisk = [], skipped = [] } = root ? listSite(root) : {};
  const files = [...new Set([...onDisk, ...given.keys()])].sort();
  const ids = files.filter((id) => given.has(id) || isPage(id));
  const claimed = new Set(ids);

  const fromDisk = (id: string): string | { dropped: string } => {
    const target = targetOf(root!, id);
    if (typeof target !== "string") return target;
    if (target !== id && claimed.has(target)) return { dropped: "link to another page" };
    claimed.add(target);
    checkSize(statSync(join(root!, id)).size);
    return readHtml(join(root!, id));
  };

  const readPage = (id: string): Reading => {
    if (isExcluded(id)) return { dropped: "excluded" };
    const html = given.get(id) ?? fromDisk(id);
    if (typeof html !== "string") return html;
    checkSize(html.length);
    if (html.slice(0, 100).includes("\0")) return { dropped: "binary, or UTF-16 without a byte-order mark" };
    // A copy, since V8 would keep each page's whole markup alive for the slices of it.
    return structuredClone(read(parseHtml(html), id));
  };

  const readings = ids.map((id) => {
    try {
      return { id, ...readPage(id) };
    } catch (error) {
      throw new InklingError(
        "bad-input",
        `${id} cannot be read. ${messageOf(error)} Mend it, or leave it out with --exclude.`,
      );
    }
  });

  const needsBody = readings.some(({ marksBody }) => marksBody);
  const pages: Page[] = [];
  const dropped = skipped.filter(({ id }) => !isExcluded(id));
  for (const { marksBody, ...page } of readings) {
    if ("dropped" in page) dropped.push({ id: page.id, reason: page.dropped });
    else if (needsBody && !marksBody) dropped.push({ id: page.id, reason: "no element marked as the body" });
    else pages.push(page);
  }
  const taken = new Set(pages.map(({ id }) => id));
  for (const record of (options.records ?? []).map(pageOfRecord)) {
    if (taken.has(record.id))
      throw new InklingError(
        "bad-input",
        `Two pages or records are named ${record.id}. Give the record an "id" of its own.`,
      );
    taken.add(record.id);
    if (isExcluded(record.id)) dropped.push({ id: record.id, reason: "excluded" });
    else pages.push(record);
  }
  return { ...relate(pages, files, options), dropped };
}

function checkSize(bytes: number): void {
  if (bytes > MAX_PAGE_BYTES) throw new Error(`It is larger than ${MAX_PAGE_BYTES / 1e6} MB.`);
}

function givenPages(pages: readonly SitePage[]): Map<string, string> {
  const byPath = new Map<string, string>();
  for (const [at, page] of pages.entries()) {
    const { path, html }: SitePage = Object(page);
    const isPath = typeof path === "string" && !/(^|\/)\.{0,2}(\/|$)|\\|\p{Cs}/u.test(path);
    check(`pages[${at}].path`, path, isPath, 'a file\'s path in the site, such as "guide/index.html"');
    check(`The html of ${path}`, html, typeof html === "string", "a string");
    if (byPath.has(path)) throw new InklingError("bad-input", `Two pages have the path ${path}.`);
    byPath.set(path, html);
  }
  return byPath;
}

export { pathInside, siteRoot };
