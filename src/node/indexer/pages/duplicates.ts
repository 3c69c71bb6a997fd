import { getOrAdd } from "../../../core/util/maps.ts";
import type { Page } from "./page.ts";
import { resemblance } from "./resemblance.ts";
import { withoutLanguage } from "./translations.ts";
import type { Versions } from "./versions.ts";

/** Two pages resemble each other this much when about one word in six has been changed. */
const NEAR_IDENTICAL = 0.7;
/** A page is compared with at most this many clusters, which keeps the work linear. */
const MAX_COMPARED = 64;

/**
 * Numbers the clusters of near-identical pages, from 1. Only pages with the same path in different versions or
 * translations can be: two pages made from one template are as alike in their words, yet differ in what matters.
 */
export function findDuplicates(pages: readonly Page[], versions: Versions): Map<Page, number> {
  const paths = new Map<Page, string>();
  for (const { parent, pages } of versions.flat())
    for (const [path, page] of pages) paths.set(page, parent + path);

  const byPath = new Map<string, { first: Page; isSure: boolean; members: Page[] }[]>();
  for (const page of pages) {
    const { path, isSure } = withoutLanguage(paths.get(page) ?? page.id, page.language);
    const clusters = getOrAdd(byPath, path, () => []);
    const cluster = clusters
      .slice(-MAX_COMPARED)
      .filter((cluster) => (isSure && cluster.isSure) || cluster.first.title === page.title)
      .find(({ first }) => resemblance(first, page) >= NEAR_IDENTICAL);
    if (cluster) cluster.members.push(page);
    else clusters.push({ first: page, isSure, members: [page] });
  }
  const clusters = [...byPath.values()].flat().filter(({ members }) => members.length > 1);
  return new Map(clusters.flatMap(({ members }, at) => members.map((page) => [page, at + 1])));
}
