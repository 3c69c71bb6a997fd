/** Which files of a site are read as pages, and why the others are not. */
import { join } from "node:path";
import picomatch from "picomatch";
import type { Config } from "../../../core/config.ts";
import { badInput, check } from "../../../core/errors.ts";
import { isHidden, listSite, siteRoot, targetOf } from "../../io/site-files.ts";
import type { SitePage, SiteRecord } from "../options.ts";
import { type Withheld, withheldIn } from "../withheld/withheld.ts";
import type { PageSource } from "./page-reader.ts";
import { pageOfRecord } from "./records.ts";

export const DEFAULT_GLOB = "**/*.{html,htm,xhtml}";

export interface SourceOptions extends Pick<Config, "glob" | "exclude" | "keep"> {
  /** The site's files, if they have been listed and sifted already. */
  files?: string[];
  /** What is not on disk. */
  pages?: readonly SitePage[];
  records?: readonly SiteRecord[];
}

export interface Sources {
  /** The pages, in the order of their paths. */
  pages: PageSource[];
  records: ReturnType<typeof pageOfRecord>[];
  /** Every file, and the folders that were not entered. */
  files: string[];
  skipped: { id: string; reason: string }[];
  withheld: Withheld;
  /** For any other file that is to be read. No link is followed out of the site. */
  sourceOf(id: string): PageSource;
}

export function listSources(site: string | undefined, options: SourceOptions): Sources {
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

  const sourceOf = (id: string): PageSource => {
    const reason = withheld.reasonFor(id) ?? (isHidden(id) && !claimed.has(id) ? "hidden file" : undefined);
    if (reason) return { id, dropped: reason };
    if (given.has(id)) return { id, html: given.get(id)! };
    const target = targetOf(root!, id);
    if (typeof target !== "string") return { id, ...target };
    if (target !== id && claimed.has(target)) return { id, dropped: "link to another page" };
    if (target !== id && withheld.reasonFor(target))
      return { id, dropped: "link to a file that is left out" };
    claimed.add(target);
    return { id, file: join(root!, id) };
  };
  const unentered = skipped.filter(({ id }) => !withheld.reasonFor(id));
  return { pages: ids.map(sourceOf), records, files, skipped: unentered, withheld, sourceOf };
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
