import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Config } from "../../core/config.ts";
import { frontMatterOf } from "../../core/documents/markdown/front-matter.ts";
import { badInput } from "../../core/errors.ts";
import { isHidden, kindOf } from "../../core/files/kinds.ts";
import type { LeftOut } from "../indexer/left-out.ts";
import { withheldIn } from "../indexer/withheld/withheld.ts";
import { pathInside, siteRoot } from "../io/site-files.ts";
import { readText } from "../io/text-file.ts";

/** Folders that say nothing of what they hold, so that their parent names the set. */
const GENERIC_NAME = /^_?(html|docs?|documentation|output|out|site|build|dist|public|content)$/i;

/** A folder of documentation. */
export interface Source extends Pick<LeftOut, "dropped" | "unmatched">, Pick<Config, "keep"> {
  id: string;
  title: string;
  root: string;
  /** The files that may be published, in order. */
  paths: Set<string>;
}

/** Each argument is a folder, or `Title=folder`. Nothing in the folders `without` is listed. */
export function sourcesOf(
  folders: readonly string[],
  options: Pick<Config, "exclude" | "keep">,
  without: readonly string[],
): Source[] {
  const barred = without.map((folder) => (existsSync(folder) ? realpathSync(folder) : resolve(folder)));
  const sources = folders.map((argument): Source => {
    const [, given, folder = argument] = (!existsSync(argument) && /^(.+?)=(.+)$/s.exec(argument)) || [];
    const root = siteRoot(folder);
    const holder = barred.find((other) => pathInside(other, root) !== undefined);
    if (holder) throw badInput(`${folder} lies in ${holder}, which Inkling writes to. Keep them apart.`);
    const mayPublish = (file: string) => {
      const path = pathInside(root, file);
      const isBarred = barred.some((other) => pathInside(other, file) !== undefined);
      return path !== undefined && !isHidden(path) && !isBarred;
    };
    const title = given?.trim() || titleOf(resolve(folder));
    const listed = listFiles(root, mayPublish)
      .map((file) => pathInside(root, file)!)
      .sort();
    const { reasonFor, unmatched } = withheldIn(folder, listed, options);
    const { keep } = options;
    const dropped = listed.flatMap((id) => {
      const reason =
        reasonFor(id) ??
        reasonFor(pathInside(root, realpathSync(join(root, id)))!) ??
        (!keep?.includes("draft") && isDraft(join(root, id)) && "draft");
      return reason ? { id, reason } : [];
    });
    const paths = new Set(listed);
    for (const { id } of dropped) paths.delete(id);
    return { id: idOf(title), title, root, paths, keep, dropped, unmatched };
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

function isDraft(file: string): boolean {
  return kindOf(file) === "markdown" && frontMatterOf(readText(file)).isDraft;
}

function titleOf(folder: string): string {
  return GENERIC_NAME.test(basename(folder)) ? titleOf(dirname(folder)) : basename(folder) || "Documentation";
}

function idOf(title: string): string {
  return (title.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu) ?? ["set"]).join("-");
}
