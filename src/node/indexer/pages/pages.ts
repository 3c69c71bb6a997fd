/** From a site's files and records to documents: each page alone, and then all of them together. */
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Config } from "../../../core/config.ts";
import { Addresses, decodePath } from "../../../core/documents/addresses.ts";
import type { HtmlOptions, Omission } from "../../../core/documents/html/html.ts";
import { badInput } from "../../../core/errors.ts";
import { WorkerGroup } from "../../../core/rpc/workers.ts";
import { distribute } from "../../../core/util/distribute.ts";
import { slicesOf } from "../../../core/util/slices.ts";
import { startThread } from "../../io/threads.ts";
import type { Draft } from "../template/draft.ts";
import { rootsOf } from "../template/links.ts";
import { learnTemplate } from "../template/template.ts";
import { type Page, pageOf } from "./page.ts";
import { type PageSource, type ReadPage, readEach } from "./page-reader.ts";
import { readLinkedPdfs } from "./pdfs.ts";
import { type RelatedPages, type RelateOptions, relate } from "./relate.ts";
import { listSources, type SourceOptions, type Sources } from "./sources.ts";

/** Fewer do not pay for starting one. */
const PAGES_A_THREAD = 100;
const MAX_THREADS = 8;
const BATCH_PAGES = 8;

export interface PageOptions extends HtmlOptions, RelateOptions, SourceOptions, Pick<Config, "pins"> {}

export interface SitePages extends RelatedPages {
  /** Parts of pages that were left out. */
  omitted: { id: string; reason: Omission }[];
  /** The patterns of `exclude` that match nothing. */
  unmatched: string[];
  /** What the site adds to its titles, and where its links say that it is deployed. */
  names: string[];
  roots: string[];
  /** Each page's lines, with the reasons for those that were left out, if a page is `inspected`. */
  drafts?: Draft[];
}

/** Reads a site's pages, in the order of their paths, and then its records. */
export function readPages(site: string | undefined, options: PageOptions): SitePages {
  const sources = listSources(site, options);
  return finish(sortOut(readHere(sources.pages, options), sources, options), sources, options);
}

/** The same, on every core if there are pages enough, and with the PDFs that they link to. */
export async function readSite(site: string | undefined, options: PageOptions): Promise<SitePages> {
  const sources = listSources(site, options);
  const read = sortOut(await readOnThreads(sources.pages, options), sources, options);
  const files = new Set(sources.files);
  for (const pdf of await readLinkedPdfs(read.pages, (id) =>
    files.has(id) ? sources.sourceOf(id) : { id, dropped: "" },
  )) {
    if (!("dropped" in pdf)) read.pages.push(pdf);
    else if (pdf.dropped) read.dropped.push({ id: pdf.id, reason: pdf.dropped });
  }
  return finish(read, sources, options);
}

async function readOnThreads(sources: PageSource[], options: HtmlOptions): Promise<ReadPage[]> {
  const length = Math.min(availableParallelism(), MAX_THREADS, Math.floor(sources.length / PAGES_A_THREAD));
  if (length < 2) return readHere(sources, options);
  const { content, skip, keep, inspected } = options;
  const group = new WorkerGroup();
  const threads = Array.from({ length: length - 1 }, () =>
    group.connect<{ readEach: typeof readEach }>(startThread("page")),
  );
  // This thread reads too. Each of the others has a second batch waiting, to go on with while it does.
  const lanes = [...threads, ...threads].map(
    (call) => (batch: PageSource[]) => call((api) => api.readEach(batch, { content, skip, keep, inspected })),
  );
  lanes.push((batch) => setImmediate().then(() => readEach(batch, options)));
  try {
    const batches = await distribute(lanes.length, slicesOf(sources, BATCH_PAGES), (batch, lane) =>
      lanes[lane]!(batch).then(JSON.parse),
    );
    return batches.flat();
  } finally {
    group.close();
  }
}

function readHere(sources: PageSource[], options: HtmlOptions): ReadPage[] {
  return slicesOf(sources, BATCH_PAGES).flatMap((batch) => JSON.parse(readEach(batch, options)));
}

/** Tells the pages' content from their template, and the pages from those that are dropped. */
function sortOut(
  readings: ReadPage[],
  { files, skipped, records }: Sources,
  { pins = {}, keep, inspected }: PageOptions,
) {
  const needsBody = readings.some(({ marksBody }) => marksBody);
  const reasons = new Map<string, string>();
  const drafts: Draft[] = [];
  for (const { marksBody, ...page } of readings) {
    if ("dropped" in page) reasons.set(page.id, page.dropped);
    else if (needsBody && !marksBody) reasons.set(page.id, "no element marked as the body");
    else drafts.push(page);
  }
  const roots = rootsOf(drafts, files);
  // A record is known by its address. Its id need not be a path.
  const recordIds = new Map(
    records.map(({ id, url }) => [decodePath(url!.replace(/\/?([?#].*)?$/s, "")), id]),
  );
  for (const path of ["", ...files]) recordIds.delete(path);
  const addresses = new Addresses([...files, ...recordIds.keys()], roots);
  const pinned = new Set(Object.values(pins).flat());
  const names = learnTemplate(drafts, addresses, ({ id }) => pinned.has(id) || !!keep?.includes("generated"));

  const pages: Page[] = [];
  for (const draft of drafts) {
    const page = draft.dropped ? undefined : pageOf(draft);
    for (const link of page?.links ?? []) link.id = recordIds.get(link.id) ?? link.id;
    if (page && (draft.headline || page.sections.length > 0 || draft.lines.some(({ text }) => text)))
      pages.push(page);
    else reasons.set(draft.id, draft.dropped ?? "no text");
  }
  const dropped = [
    ...skipped,
    ...readings.flatMap(({ id }) => (reasons.has(id) ? { id, reason: reasons.get(id)! } : [])),
  ];
  return { pages, dropped, addresses, roots, names, drafts: inspected === undefined ? undefined : drafts };
}

function finish(
  { pages, dropped, addresses, ...learnt }: ReturnType<typeof sortOut>,
  { records, withheld }: Sources,
  options: PageOptions,
): SitePages {
  const ownIds = new Set(records.map(({ id }) => id));
  // A record that describes a PDF takes its place.
  const all = pages.filter(({ id, links }) => links || !ownIds.has(id));
  const taken = new Set(all.map(({ id }) => id));
  for (const { isDraft, ...record } of records) {
    if (taken.has(record.id))
      throw badInput(`Two pages or records are named ${record.id}. Give the record an "id" of its own.`);
    taken.add(record.id);
    const reason = withheld.reasonFor(record.id) ?? (isDraft && !options.keep?.includes("draft") && "draft");
    if (reason) dropped.push({ id: record.id, reason });
    else all.push(record);
  }
  const related = relate(all, addresses, options);
  return {
    ...related,
    ...learnt,
    dropped: [...dropped, ...related.dropped],
    omitted: all.flatMap(({ id, hints }) => hints.omissions?.map((reason) => ({ id, reason })) ?? []),
    unmatched: withheld.unmatched,
  };
}
