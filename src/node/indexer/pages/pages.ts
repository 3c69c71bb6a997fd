/** From a site's files and records to documents: each page alone, and then all of them together. */
import { availableParallelism } from "node:os";
import { join } from "node:path";
import picomatch from "picomatch";
import type { Config } from "../../../core/config.ts";
import type { HtmlOptions, Omission } from "../../../core/documents/html/html.ts";
import { badInput, check } from "../../../core/errors.ts";
import { WorkerGroup } from "../../../core/rpc/workers.ts";
import { distribute } from "../../../core/util/distribute.ts";
import { slicesOf } from "../../../core/util/slices.ts";
import { listSite, siteRoot, targetOf } from "../../io/site-files.ts";
import { startThread } from "../../io/threads.ts";
import type { SitePage, SiteRecord } from "../options.ts";
import { withheldIn } from "../withheld/withheld.ts";
import { type Page, type PageSource, type ReadPage, readEach } from "./page-reader.ts";
import { pageOfRecord } from "./records.ts";
import { type RelatedPages, type RelateOptions, relate } from "./relate.ts";

export const DEFAULT_GLOB = "**/*.{html,htm,xhtml}";
/** Fewer do not pay for starting one. */
const PAGES_A_THREAD = 100;
const MAX_THREADS = 8;
const BATCH_PAGES = 16;

export interface PageOptions extends HtmlOptions, RelateOptions, Pick<Config, "glob" | "exclude"> {
  /** The site's files, if they have been listed and sifted already. */
  files?: string[];
  /** What is not on disk. */
  pages?: readonly SitePage[];
  records?: readonly SiteRecord[];
}

export interface SitePages extends RelatedPages {
  dropped: { id: string; reason: string }[];
  /** Parts of pages that were left out. */
  omitted: { id: string; reason: Omission }[];
  /** The patterns of `exclude` that match nothing. */
  unmatched: string[];
}

/** Reads a site's pages, in the order of their paths, and then its records. No link is followed out of the site. */
export function readPages(site: string | undefined, options: PageOptions): SitePages {
  const listing = listPages(site, options);
  return sortOut(readHere(listing.sources, options), listing, options);
}

/** The same, on every core if there are pages enough. */
export async function readPagesOnThreads(site: string | undefined, options: PageOptions): Promise<SitePages> {
  const listing = listPages(site, options);
  const { sources } = listing;
  const length = Math.min(availableParallelism(), MAX_THREADS, Math.floor(sources.length / PAGES_A_THREAD));
  if (length < 2) return sortOut(readHere(sources, options), listing, options);
  const { content, skip, keep } = options;
  const group = new WorkerGroup();
  const threads = Array.from({ length }, () =>
    group.connect<{ readEach: typeof readEach }>(startThread("page")),
  );
  try {
    const batches = await distribute(length, slicesOf(sources, BATCH_PAGES), (batch, lane) =>
      threads[lane]!((api) => api.readEach(batch, { content, skip, keep })).then(JSON.parse),
    );
    return sortOut(batches.flat(), listing, options);
  } finally {
    group.close();
  }
}

function readHere(sources: PageSource[], options: HtmlOptions): ReadPage[] {
  return slicesOf(sources, BATCH_PAGES).flatMap((batch) => JSON.parse(readEach(batch, options)));
}

function listPages(site: string | undefined, options: PageOptions) {
  const root = site && siteRoot(site);
  const isPage = picomatch(options.glob ?? DEFAULT_GLOB, { nocase: true });
  const given = givenPages(options.pages ?? []);
  const { files: onDisk = [], skipped = [] } =
    root && !options.files ? listSite(root) : { files: options.files };
  const files = [...new Set([...onDisk, ...given.keys()])].sort();
  const ids = files.filter((id) => given.has(id) || isPage(id));
  const claimed = new Set(ids);
  const records = (options.records ?? []).map(pageOfRecord);
  const withheld = withheldIn(site, [...files, ...[...skipped, ...records].map(({ id }) => id)], options);

  const sources = ids.map((id): PageSource => {
    const reason = withheld.reasonFor(id);
    if (reason) return { id, dropped: reason };
    if (given.has(id)) return { id, html: given.get(id)! };
    const target = targetOf(root!, id);
    if (typeof target !== "string") return { id, ...target };
    if (target !== id && claimed.has(target)) return { id, dropped: "link to another page" };
    if (target !== id && withheld.reasonFor(target))
      return { id, dropped: "link to a file that is left out" };
    claimed.add(target);
    return { id, file: join(root!, id) };
  });
  return { sources, files, skipped, records, withheld };
}

function sortOut(
  readings: ReadPage[],
  { files, skipped, records, withheld }: ReturnType<typeof listPages>,
  options: PageOptions,
): SitePages {
  const needsBody = readings.some(({ marksBody }) => marksBody);
  const pages: Page[] = [];
  const dropped = skipped.filter(({ id }) => !withheld.reasonFor(id));
  for (const { marksBody, ...page } of readings) {
    if ("dropped" in page) dropped.push({ id: page.id, reason: page.dropped });
    else if (needsBody && !marksBody) dropped.push({ id: page.id, reason: "no element marked as the body" });
    else pages.push(page);
  }
  const taken = new Set(pages.map(({ id }) => id));
  for (const { isDraft, ...record } of records) {
    if (taken.has(record.id))
      throw badInput(`Two pages or records are named ${record.id}. Give the record an "id" of its own.`);
    taken.add(record.id);
    const reason = withheld.reasonFor(record.id) ?? (isDraft && !options.keep?.includes("draft") && "draft");
    if (reason) dropped.push({ id: record.id, reason });
    else pages.push(record);
  }
  return {
    ...relate(pages, files, options),
    dropped,
    omitted: pages.flatMap(({ id, hints }) => hints.omissions?.map((reason) => ({ id, reason })) ?? []),
    unmatched: withheld.unmatched,
  };
}

function givenPages(pages: readonly SitePage[]): Map<string, string> {
  const byPath = new Map<string, string>();
  for (const [at, page] of pages.entries()) {
    const { path, html }: SitePage = Object(page);
    const isPath = typeof path === "string" && !/(^|\/)\.{0,2}(\/|$)|\\|\p{Cs}/u.test(path);
    check(`pages[${at}].path`, path, isPath, 'a file\'s path in the site, such as "guide/index.html"');
    check(`The html of ${path}`, html, typeof html === "string", "a string");
    if (byPath.has(path)) throw badInput(`Two pages have the path ${path}.`);
    byPath.set(path, html);
  }
  return byPath;
}
