import { posix } from "node:path";
import type { Addresses } from "../../../core/documents/addresses.ts";
import type { Crumb } from "../../../core/documents/html/breadcrumbs.ts";
import { shortened } from "../../../core/documents/html/text.ts";
import type { Page } from "./page.ts";

/** The innermost say most about a page. */
const MAX_CRUMBS = 3;
const MAX_CRUMB_LENGTH = 60;

/**
 * Gives the way to a page, from its own breadcrumbs, or else its place in the menu, or else through the pages above it. `pages` holds only those
 * that are indexed, so that no other's title is shown. The index pages of `homeFolders` are not part of any way.
 */
export function breadcrumbFinder(
  pages: readonly Page[],
  addresses: Addresses,
  homeFolders: Iterable<string>,
): (page: Page) => string[] {
  const byId = new Map(pages.map((page) => [page.id, page]));
  const homes = new Set(Array.from(homeFolders, (folder) => addresses.pageAt(folder)));
  const target = ({ id, hints }: Page, href?: string) =>
    href === undefined ? undefined : addresses.page(href, { id, base: hints.base });
  const isHome = (id: string | undefined, page: Page) =>
    id !== undefined && (homes.has(id) || id === target(page, page.hints.home));

  const written = (page: Page, crumbs: readonly Crumb[]) =>
    crumbs
      .filter(({ text, href }, at, trail) => {
        const id = href?.startsWith("#") ? undefined : target(page, href);
        // A first step that leads out of the site is the home of a larger one.
        const startsAtHome =
          at === 0 && (/^home$/i.test(text) || (!id && /^(\/|\.\.|https?:)/.test(href ?? "")));
        const isLast = at === trail.length - 1;
        const isItself = id === page.id || (isLast && (href === undefined || (!id && text === page.title)));
        return text && !startsAtHome && !isHome(id, page) && !isItself;
      })
      .map(({ text }) => text);

  const parentOf = (page: Page): Page | undefined => {
    const up = byId.get(target(page, page.hints.up) ?? "");
    if (up) return up;
    for (let folder = posix.dirname(page.id); folder !== "."; folder = posix.dirname(folder)) {
      const index = byId.get(addresses.pageAt(folder) ?? "");
      if (index && index !== page) return index;
    }
    return undefined;
  };
  const climbed = (page: Page) => {
    const way = [page];
    while (way.length <= MAX_CRUMBS && !isHome(way[0]!.id, page)) {
      const parent = parentOf(way[0]!);
      if (!parent || way.includes(parent) || isHome(parent.id, page)) break;
      way.unshift(parent);
    }
    return way.slice(0, -1).map(({ title }) => title);
  };

  // A label above every page's place in the menu is the menu's own title.
  const tops = new Set(pages.flatMap(({ hints }) => hints.menu?.[0]?.text ?? []));
  const hasTitle = tops.size === 1 && pages.filter(({ hints }) => hints.menu).length > MAX_CRUMBS;
  const wayTo = (page: Page) => {
    const { trail, menu, up } = page.hints;
    if (trail) return written(page, trail);
    return menu && up === undefined ? written(page, menu.slice(Number(hasTitle))) : climbed(page);
  };
  return (page) =>
    wayTo(page)
      .slice(-MAX_CRUMBS)
      .map((text) => shortened(text, MAX_CRUMB_LENGTH));
}
