import { statSync } from "node:fs";
import { type HtmlOptions, htmlReader, type ReadResult } from "../../../core/documents/html/html.ts";
import { parseHtml } from "../../../core/documents/html/parse.ts";
import { badInput, messageOf } from "../../../core/errors.ts";
import { readHtml } from "../../io/text-file.ts";

const MAX_PAGE_BYTES = 50_000_000;

/** Where a page's markup is, or why it is not read. */
export type PageSource = { id: string } & ({ html: string } | { file: string } | { dropped: string });

/** A page as it reads on its own. */
export type ReadPage = ReadResult & { id: string };

/**
 * Reads each page on its own, so any thread can, and gives the `ReadPage`s as JSON. Strings that are parsed anew keep
 * none of the markup alive, and take one byte a character where they can.
 */
export function readEach(sources: readonly PageSource[], options: HtmlOptions): string {
  const read = htmlReader(options);
  const readPage = (source: PageSource): ReadResult => {
    if ("dropped" in source) return source;
    if (("html" in source ? source.html.length : statSync(source.file).size) > MAX_PAGE_BYTES)
      throw new Error(`It is larger than ${MAX_PAGE_BYTES / 1e6} MB.`);
    const html = "html" in source ? source.html : readHtml(source.file);
    if (html.slice(0, 100).includes("\0")) return { dropped: "binary, or UTF-16 without a byte-order mark" };
    return read(parseHtml(html), source.id);
  };
  const pages = sources.map((source): ReadPage => {
    try {
      return { id: source.id, ...readPage(source) };
    } catch (error) {
      throw badInput(
        `${source.id} cannot be read. ${messageOf(error)} Fix it, or leave it out with --exclude.`,
        error,
      );
    }
  });
  return JSON.stringify(pages);
}
