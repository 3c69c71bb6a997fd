/** The PDFs that a site's pages link to. */
import { readFile, stat } from "node:fs/promises";
import { urlOf } from "../../../core/documents/addresses.ts";
import { documentOf } from "../../../core/documents/read-text.ts";
import { messageOf } from "../../../core/errors.ts";
import { kindOf, nameOf } from "../../../core/files/kinds.ts";
import { groupBy } from "../../../core/util/maps.ts";
import { readPdfFile } from "../../io/pdf-file.ts";
import { compilationFinder, fingerprintOf } from "../template/copies.ts";
import type { Page } from "./page.ts";
import type { PageSource } from "./page-reader.ts";

const MAX_PDF_BYTES = 200_000_000;
/** A PDF's sentences are cut by its pages and set among headers, so fewer of them are known again. */
const KNOWN_SHARE = 0.3;

/** Reads each, a section a page. One that cannot be read, or that only repeats the site, is dropped with the cause. */
export async function readLinkedPdfs(
  pages: readonly Page[],
  sourceOf: (id: string) => PageSource,
): Promise<(Page | { id: string; dropped: string })[]> {
  const linked = groupBy(
    pages.flatMap(({ links = [] }) => links.filter(({ id }) => kindOf(id) === "pdf")),
    ({ id }) => id,
  );
  if (linked.size === 0) return [];
  const isCompilation = compilationFinder(pages.map(sentencesOf));
  const read = async (id: string): Promise<Page | { id: string; dropped: string }> => {
    const source = sourceOf(id);
    if (!("file" in source)) return { id, dropped: "dropped" in source ? source.dropped : "not a file" };
    if ((await stat(source.file)).size > MAX_PDF_BYTES)
      throw new Error(`It is larger than ${MAX_PDF_BYTES / 1e6} MB.`);
    const { title, html } = await readPdfFile(id, await readFile(source.file));
    const { sections } = documentOf({ id, text: html, format: "html" });
    // Few PDFs have a title, and the words of a link say more than a file's name.
    const name = title === nameOf(id) ? linked.get(id)!.find(({ text }) => /\s/.test(text))?.text : undefined;
    const page = {
      id,
      url: urlOf(id, "file"),
      title: name ?? title,
      sections,
      hints: { filters: [], sorts: [] },
    };
    return isCompilation(sentencesOf(page), KNOWN_SHARE) ? { id, dropped: "other pages in one" } : page;
  };
  const results = [];
  for (const id of [...linked.keys()].sort())
    results.push(await read(id).catch((error) => ({ id, dropped: `unreadable PDF. ${messageOf(error)}` })));
  return results;
}

function sentencesOf({ sections }: Pick<Page, "sections">): Set<string> {
  return fingerprintOf(sections.flatMap(({ text }) => text.split(/(?<=[.!?])\s|\n/)));
}
