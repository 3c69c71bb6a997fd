import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";
import picomatch from "picomatch";
import type { Document } from "../documents/document.ts";
import { type HtmlOptions, htmlReader, parseHtml } from "../documents/html.ts";
import { InklingError, messageOf } from "../errors.ts";

export const DEFAULT_GLOB = "**/*.{html,htm,xhtml}";
const MAX_PAGE_BYTES = 50_000_000;

export interface PageOptions extends HtmlOptions {
  /** Which files are pages. Case does not matter. */
  glob?: string;
  /** Which of those to leave out. */
  exclude?: string[];
}

export interface SitePages {
  documents: Document[];
  dropped: { id: string; reason: string }[];
}

/** Reads a built site's pages, in the order of their paths. No link is followed out of the site. */
export function readPages(site: string, options: PageOptions): SitePages {
  const root = siteRoot(site);
  const read = htmlReader(options);
  const isExcluded = picomatch(options.exclude ?? [], { nocase: true });
  const isPage = picomatch(options.glob ?? DEFAULT_GLOB, { nocase: true });
  const ids = listFiles(root, "")
    .filter((id) => isPage(id))
    .sort();
  const claimed = new Set(ids);

  const readPage = (id: string) => {
    if (isExcluded(id)) return { dropped: "excluded" };
    const stats = statSync(join(root, id), { throwIfNoEntry: false });
    if (!stats?.isFile()) return { dropped: "broken link" };
    const target = pathInside(root, realpathSync(join(root, id)));
    if (target === undefined) return { dropped: "link out of the site" };
    if (target !== id && claimed.has(target)) return { dropped: "link to another page" };
    claimed.add(target);
    if (stats.size > MAX_PAGE_BYTES) throw new Error(`It is larger than ${MAX_PAGE_BYTES / 1e6} MB.`);
    const bytes = readFileSync(join(root, id));
    const encoding = sniffEncoding(bytes, { defaultEncoding: isUtf8(bytes) ? "UTF-8" : "windows-1252" });
    // A copy, since V8 would keep each page's whole markup alive for the slices of it.
    return structuredClone(read(parseHtml(legacyHookDecode(bytes, encoding)), id));
  };

  const pages: SitePages = { documents: [], dropped: [] };
  for (const id of ids) {
    try {
      const reading = readPage(id);
      if ("dropped" in reading) pages.dropped.push({ id, reason: reading.dropped });
      else pages.documents.push({ id, url: urlOf(id), ...reading });
    } catch (error) {
      throw new InklingError(
        "bad-input",
        `${id} cannot be read. ${messageOf(error)} Mend it, or leave it out with --exclude.`,
      );
    }
  }
  return pages;
}

export function siteRoot(site: string): string {
  if (!statSync(site, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InklingError(
      "bad-input",
      `${site} is not a folder. Give the folder that holds the built site.`,
    );
  }
  return realpathSync(site);
}

/** The way from `root` to `path`, with forward slashes, unless it leads out of `root`. */
export function pathInside(root: string, path: string): string | undefined {
  const steps = relative(root, path);
  return isAbsolute(steps) || steps.split(sep)[0] === ".." ? undefined : steps.split(sep).join("/");
}

function listFiles(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? listFiles(root, `${folder}${entry.name}/`) : folder + entry.name,
  );
}

/** Encoding also keeps a file named `javascript:…` from being read as a scheme. */
function urlOf(id: string): string {
  return id
    .replace(/(^|\/)index\.html$/, "$1")
    .split("/")
    .map(encodeURIComponent)
    .join("/");
}
