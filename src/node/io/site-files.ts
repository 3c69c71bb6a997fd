/** The files of a site's folder, and where its symbolic links may lead. */
import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { badInput } from "../../core/errors.ts";

export interface SiteFiles {
  /** Sorted paths from the root, with forward slashes. */
  files: string[];
  /** The folders that were not entered. */
  skipped: { id: string; reason: string }[];
}

const BAD_NAME = "name is not UTF-8";

export function listSite(root: string): SiteFiles {
  const { files, skipped }: SiteFiles = { files: [], skipped: [] };
  const enter = (folder: string) => {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const id = folder + entry.name;
      const path = join(root, id);
      if (entry.isDirectory()) {
        if (existsSync(path)) enter(`${id}/`);
        else skipped.push({ id: `${id}/`, reason: BAD_NAME });
      } else if (entry.isSymbolicLink() && existsSync(path) && statSync(path).isDirectory()) {
        if (!isHidden(id)) skipped.push({ id: `${id}/`, reason: "link to a folder" });
      } else files.push(id);
    }
  };
  enter("");
  return { files: files.sort(), skipped };
}

/** The file of the site that this one is or links to, or why it may not be read. */
export function targetOf(root: string, id: string): string | { dropped: string } {
  const path = join(root, id);
  if (!existsSync(path))
    return { dropped: lstatSync(path, { throwIfNoEntry: false }) ? "broken link" : BAD_NAME };
  if (!statSync(path).isFile()) return { dropped: "not a file" };
  const target = pathInside(root, realpathSync(path));
  if (target === undefined) return { dropped: "link out of the site" };
  return isHidden(target) && !isHidden(id) ? { dropped: "link to a hidden file" } : target;
}

export function isHidden(path: string): boolean {
  return /(^|\/)\./.test(path);
}

export function siteRoot(site: string): string {
  if (!statSync(site, { throwIfNoEntry: false })?.isDirectory()) {
    throw badInput(`${site} is not a folder. Give the folder that holds the built site.`);
  }
  return realpathSync(site);
}

/** Where a path really leads, though its last steps may not exist yet. */
export function realPath(path: string): string {
  const whole = resolve(path);
  if (existsSync(whole)) return realpathSync(whole);
  return dirname(whole) === whole ? whole : join(realPath(dirname(whole)), basename(whole));
}

/** The way from `root` to `path`, with forward slashes, unless it leads out of `root`. */
export function pathInside(root: string, path: string): string | undefined {
  const steps = relative(root, path);
  return isAbsolute(steps) || steps.split(sep)[0] === ".." ? undefined : steps.split(sep).join("/");
}
