import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";
import picomatch from "picomatch";
import {
  type HtmlOptions,
  htmlReader,
  type PageReading,
  parseHtml,
  type Reading,
} from "../documents/html.ts";
import { InklingError, messageOf } from "../errors.ts";
import { type RelatedPages, type RelateOptions, relate } from "./relate.ts";
import { listSite, pathInside, siteRoot, targetOf } from "./site-files.ts";
import { likelyEncoding } from "./text-file.ts";

export const DEFAULT_GLOB = "**/*.{html,htm,xhtml}";
const MAX_PAGE_BYTES = 50_000_000;

export interface PageOptions extends HtmlOptions, RelateOptions {
  /** Which files are pages. Case does not matter. */
  glob?: string;
  /** Which of those to leave out. */
  exclude?: string[];
}

/** A page as it reads on its own. */
export type Page = PageReading & { id: string };

export interface SitePages extends RelatedPages {
  dropped: { id: string; reason: string }[];
}

/** Reads a built site's pages, in the order of their paths. No link is followed out of the site. */
export function readPages(site: string, options: PageOptions): SitePages {
  const root = siteRoot(site);
  const read = htmlReader(options);
  const isExcluded = picomatch(options.exclude ?? [], { nocase: true });
  const isPage = picomatch(options.glob ?? DEFAULT_GLOB, { nocase: true });
  const { files, skipped } = listSite(root);
  const ids = files.filter((id) => isPage(id));
  const claimed = new Set(ids);

  const readPage = (id: string): Reading => {
    if (isExcluded(id)) return { dropped: "excluded" };
    const target = targetOf(root, id);
    if (typeof target !== "string") return target;
    if (target !== id && claimed.has(target)) return { dropped: "link to another page" };
    claimed.add(target);
    if (statSync(join(root, id)).size > MAX_PAGE_BYTES)
      throw new Error(`It is larger than ${MAX_PAGE_BYTES / 1e6} MB.`);
    const bytes = readFileSync(join(root, id));
    const encoding = sniffEncoding(bytes, { defaultEncoding: likelyEncoding(bytes) });
    const html = legacyHookDecode(bytes, encoding);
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
  return { ...relate(pages, files, options), dropped };
}

export { pathInside, siteRoot };
