/** What most pages of a site have in common, or most of a folder or a language. */
import { countOf, getOrAdd } from "../../../core/util/maps.ts";
import type { Draft } from "./draft.ts";

/** A folder with fewer pages than this may well hold only variations on one text. */
const MIN_GROUP_SIZE = 4;

/** For each page, those of its keys that more than half of the pages in one of its groups have too. */
export function sharedKeys(
  pages: readonly Draft[],
  keysOf: (page: Draft) => Iterable<string>,
): Map<Draft, Set<string>> {
  const groups = new Map(pages.map((page) => [page, groupsOf(page)]));
  const countGroups = (some: readonly Draft[]) => countOf(some.flatMap((page) => groups.get(page)!));
  const sizes = countGroups(pages);
  const holders = new Map<string, Draft[]>();
  for (const page of pages) {
    for (const key of keysOf(page)) {
      const all = getOrAdd(holders, key, () => []);
      if (all.at(-1) !== page) all.push(page);
    }
  }
  const shared = new Map(pages.map((page) => [page, new Set<string>()]));
  for (const [key, all] of holders) {
    if (all.length < Math.min(MIN_GROUP_SIZE - 1, Math.max(2, pages.length))) continue;
    // Versions and translations of one page share their content too.
    if (all.every((page) => nameOf(page) === nameOf(all[0]!))) continue;
    const counts = countGroups(all);
    const isCommon = (group: string) =>
      2 * counts.get(group)! > sizes.get(group)! && (group === "" || sizes.get(group)! >= MIN_GROUP_SIZE);
    for (const page of all) if (groups.get(page)!.some(isCommon)) shared.get(page)!.add(key);
  }
  return shared;
}

function groupsOf({ id, language }: Draft): string[] {
  const folders = Array.from(id.matchAll(/\//g), ({ index }) => id.slice(0, index + 1));
  return ["", ...folders, `\0${language}`];
}

function nameOf({ id }: Draft): string {
  return id.replace(/\/index\.html$/, "").replace(/^.*\//, "");
}
