import { type Addresses, type LinkStyle, urlOf } from "../../../core/documents/addresses.ts";
import { countOf, groupBy } from "../../../core/util/maps.ts";
import type { Page } from "./page.ts";

/**
 * Writes a page's address as most of the site's own links would, since the host is known to answer those. Folders
 * and other pages are judged apart: a site may link to `/guide/` and to `/faq`.
 */
export function urlsLike(pages: readonly Page[], addresses: Addresses): (id: string) => string {
  const links = pages.flatMap(({ id, hints: { hrefs = [], base } }) =>
    hrefs.flatMap((href) => {
      const target = addresses.target(href, { id, base });
      return target && "path" in target ? { kind: kindOf(target.path), style: styleOf(href) } : [];
    }),
  );
  const byKind = groupBy(links, ({ kind }) => kind);
  const commonest = (kind: ReturnType<typeof kindOf>, styles: LinkStyle[]) => {
    const counts = countOf((byKind.get(kind) ?? []).map(({ style }) => style));
    return styles.filter((style) => counts.has(style)).sort((a, b) => counts.get(b)! - counts.get(a)!)[0];
  };
  // Every host answers for its root, so links to that count only where no others tell.
  const home = commonest("home", ["slash", "file"]);
  const linked = commonest("folder", ["slash", "file", "bare"]) ?? home;
  // Authors leave out a last slash that the site's canonical addresses have.
  const hasSlashes = pages.some(({ id, hints }) => kindOf(id) === "folder" && hints.canonical?.endsWith("/"));
  const folder = linked === "bare" && hasSlashes ? "slash" : linked;
  const styles = { home: home ?? folder, folder, page: commonest("page", ["file", "bare"]) };
  return (id) => urlOf(id, styles[kindOf(id)]);
}

function kindOf(id: string): "home" | "folder" | "page" {
  return id === "index.html" ? "home" : id.endsWith("/index.html") ? "folder" : "page";
}

function styleOf(href: string): LinkStyle {
  return /\.x?html?$/i.test(href) ? "file" : /(^|\/)\.{0,2}$/.test(href) ? "slash" : "bare";
}
