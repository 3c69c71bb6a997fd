import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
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
  const files = listFiles(root, "").sort();
  const ids = files.filter((id) => isPage(id));
  const claimed = new Set(ids);

  const readPage = (id: string): Reading => {
    if (isExcluded(id)) return { dropped: "excluded" };
    const stats = statSync(join(root, id), { throwIfNoEntry: false });
    if (!stats?.isFile()) return { dropped: "broken link" };
    const target = pathInside(root, realpathSync(join(root, id)));
    if (target === undefined) return { dropped: "link out of the site" };
    if (target !== id && claimed.has(target)) return { dropped: "link to another page" };
    claimed.add(target);
    if (stats.size > MAX_PAGE_BYTES) throw new Error(`It is larger than ${MAX_PAGE_BYTES / 1e6} MB.`);
    const bytes = readFileSync(join(root, id));
    const encoding = sniffEncoding(bytes, { defaultEncoding: likelyEncoding(bytes) });
    // A copy, since V8 would keep each page's whole markup alive for the slices of it.
    return structuredClone(read(parseHtml(legacyHookDecode(bytes, encoding)), id));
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
  const dropped: SitePages["dropped"] = [];
  for (const { marksBody, ...page } of readings) {
    if ("dropped" in page) dropped.push({ id: page.id, reason: page.dropped });
    else if (needsBody && !marksBody) dropped.push({ id: page.id, reason: "no element marked as the body" });
    else pages.push(page);
  }
  return { ...relate(pages, files, options), dropped };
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
