/** Where a site's links lead, under any sub-path and in any link style. */
import { Addresses, decodePath } from "../../../core/documents/addresses.ts";
import type { Link } from "../../../core/documents/document.ts";
import type { PageHints } from "../../../core/documents/html/html.ts";
import { getOrAdd, groupBy } from "../../../core/util/maps.ts";
import type { Draft, DraftLine } from "./draft.ts";

/** A longer link is a card or a paragraph, and no name for its target. */
const MAX_LINK_LENGTH = 100;
/** A folder on a host is the site's own if this share of the links into it lead to the site's files. */
const OWN_SHARE = 0.3;
const SAMPLED_LINES = 100;

/** Where the site is deployed, by the addresses that its pages give to one another. */
export function rootsOf(
  pages: readonly Pick<Draft, "id" | "hints" | "lines">[],
  files: readonly string[],
): string[] {
  const addresses = new Addresses(files);
  const hrefs = [...new Set(pages.flatMap(sampleOf))];
  const votes = groupBy(
    hrefs.flatMap((href) => addresses.rootsOf(href)),
    ({ root }) => root,
  );
  const declared = new Set(
    pages.flatMap(({ id, hints }) =>
      addresses.rootsOf(hints.canonical ?? "").flatMap(({ root, path }) => (path === id ? root : [])),
    ),
  );
  const reach = (root: string) => new Set(votes.get(root)?.map(({ path }) => path)).size;
  const isOwn = (root: string) =>
    (root.startsWith("/") || (declared.size === 0 && reach(root) > Math.max(1, pages.length / 10))) &&
    votes.get(root)!.length >= OWN_SHARE * hrefs.filter((href) => href.startsWith(root)).length;
  // Any address is a root for the home page alone.
  const candidates = [...votes]
    .filter(([, all]) => all.some(({ path }) => path !== addresses.pageAt("")))
    .map(([root]) => root);
  const hosts = groupBy(
    [...declared, ...candidates.filter(isOwn)],
    (root) => /^(\w+:\/\/[^/]+)?/.exec(root)![0],
  );
  return Array.from(
    hosts.values(),
    (roots) => roots.sort((a, b) => reach(b) - reach(a) || a.length - b.length)[0]!,
  );
}

function sampleOf({ hints, lines }: Pick<Draft, "hints" | "lines">): string[] {
  const inContent = lines
    .slice(0, SAMPLED_LINES)
    .flatMap(({ links = [] }) => links.map(({ href }) => href.split("#", 1)[0]!));
  return [...(hints.hrefs ?? []), ...inContent];
}

/** Gives each link of these pages its `path` and `anchor`. */
export function resolveLinks(
  pages: readonly { id: string; lines: readonly DraftLine[]; hints?: PageHints }[],
  addresses: Addresses,
): void {
  const known = new Map<string, Map<string, string | undefined>>();
  for (const { id, lines, hints: { base } = {} } of pages) {
    const inFolder = getOrAdd(known, `${id.replace(/[^/]*(?<!index\.html)$/, "")} ${base}`, () => new Map());
    for (const link of lines.flatMap(({ links }) => links ?? [])) {
      const address = link.href.split(/[?#]/, 1)[0]!;
      if (!inFolder.has(address)) {
        const target = addresses.target(address, { id, base });
        inFolder.set(address, target && "path" in target && !target.isGuess ? target.path : undefined);
      }
      link.path = address ? inFolder.get(address) : id;
      link.anchor = link.href.includes("#") ? decodePath(link.href.slice(link.href.indexOf("#") + 1)) : "";
    }
  }
}

/** The links of these lines that can name another file. */
export function linksIn(lines: readonly DraftLine[], id: string): Link[] {
  return lines
    .flatMap(({ links }) => links ?? [])
    .filter(({ path, text }) => path !== undefined && path !== id && text && text.length <= MAX_LINK_LENGTH)
    .map(({ path, anchor, text }) => ({ id: path!, anchor: anchor!, text }));
}
