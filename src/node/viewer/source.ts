import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import picomatch from "picomatch";
import { badInput } from "../../core/errors.ts";
import { isHidden } from "../../core/files/kinds.ts";
import { pathInside, siteRoot } from "../io/site-files.ts";

/** Folders that say nothing of what they hold, so that their parent names the set. */
const GENERIC_NAME = /^_?(html|docs?|documentation|output|out|site|build|dist|public|content)$/i;

/** A folder of documentation. */
export interface Source {
  id: string;
  title: string;
  root: string;
  /** The files that may be published, in order. */
  paths: Set<string>;
  /** Patterns for most of the others, so that they are not even read. */
  exclude: string[];
}

/** Each argument is a folder, or `Title=folder`. Nothing in the folders `without` is listed. */
export function sourcesOf(
  folders: readonly string[],
  exclude: string[],
  without: readonly string[],
): Source[] {
  const isExcluded = picomatch(exclude, { nocase: true });
  const barred = without.map((folder) => (existsSync(folder) ? realpathSync(folder) : resolve(folder)));
  const sources = folders.map((argument): Source => {
    const [, given, folder = argument] = (!existsSync(argument) && /^(.+?)=(.+)$/s.exec(argument)) || [];
    const root = siteRoot(folder);
    const holder = barred.find((other) => pathInside(other, root) !== undefined);
    if (holder) throw badInput(`${folder} lies in ${holder}, which Inkling writes to. Keep them apart.`);
    const mayPublish = (file: string) => {
      const path = pathInside(root, file);
      const isBarred = barred.some((other) => pathInside(other, file) !== undefined);
      return path !== undefined && !isHidden(path) && !isExcluded(path) && !isBarred;
    };
    const title = given?.trim() || titleOf(resolve(folder));
    const paths = listFiles(root, mayPublish).map((file) => pathInside(root, file)!);
    const inner = ["**/node_modules", ...barred.flatMap((other) => pathInside(root, other) ?? [])];
    const unread = [...exclude, ...inner.map((path) => `${path}/**`)];
    return { id: idOf(title), title, root, paths: new Set(paths.sort()), exclude: unread };
  });
  const twin = sources.find(({ id }, at) => sources.findIndex((other) => other.id === id) < at);
  if (twin) throw badInput(`Two sets are named "${twin.id}". Name each one: "Title=folder".`);
  return sources;
}

/** A link counts only if its target could be published too. Links to folders are not entered. */
function listFiles(folder: string, mayPublish: (file: string) => boolean): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = join(folder, entry.name);
    if (!mayPublish(file)) return [];
    if (entry.isDirectory()) return listFiles(file, mayPublish);
    return existsSync(file) && statSync(file).isFile() && mayPublish(realpathSync(file)) ? file : [];
  });
}

function titleOf(folder: string): string {
  return GENERIC_NAME.test(basename(folder)) ? titleOf(dirname(folder)) : basename(folder) || "Documentation";
}

function idOf(title: string): string {
  return (title.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu) ?? ["set"]).join("-");
}
