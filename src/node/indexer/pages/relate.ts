import type { Config } from "../../../core/config.ts";
import { type Addresses, urlOf } from "../../../core/documents/addresses.ts";
import type { Document } from "../../../core/documents/document.ts";
import { breadcrumbFinder } from "./breadcrumbs.ts";
import { findDuplicates } from "./duplicates.ts";
import { settleKeys } from "./keys.ts";
import { urlsLike } from "./link-style.ts";
import type { Page } from "./page.ts";
import { namesLanguage } from "./translations.ts";
import { detectVersions, givenVersions, type Versions, versionNames } from "./versions.ts";

export type RelateOptions = Pick<Config, "linkStyle" | "versions">;

export interface RelatedPages {
  documents: Document[];
  dropped: { id: string; reason: string }[];
  filters: string[];
  sorts: string[];
  /** Each version's folders, newest version first. */
  versions: Map<string, string[]>;
}

/** Makes documents of pages, settling what depends on the site as a whole. */
export function relate(pages: readonly Page[], addresses: Addresses, options: RelateOptions): RelatedPages {
  const { filters, sorts, metadataOf } = settleKeys(pages);
  const versions = versionsOf(pages, options.versions ?? true, [...filters, ...sorts]);
  const namesOf = versionNames(versions);
  const clusters = findDuplicates(pages, versions);
  const breadcrumbsOf = breadcrumbFinder(pages, addresses, homeFolders(pages, versions));
  const { linkStyle } = options;
  const addressOf = linkStyle ? (id: string) => urlOf(id, linkStyle) : urlsLike(pages, addresses);

  // An earlier version or a translation may name the latest as canonical, and is still to be found.
  const versioned = new Set(versions.flat().flatMap((folder) => [...folder.pages.values()]));
  const copies = new Set(pages.filter((page) => page.copyOf && !versioned.has(page) && !clusters.has(page)));
  const dropped = Array.from(copies, ({ id }) => ({ id, reason: "copy of its canonical page" }));

  const documents = pages
    .filter((page) => !copies.has(page))
    .map((page): Document => {
      const { hints, copyOf: _, details: written, ...read } = page;
      const { image: src, ...others } = written ?? {};
      const image = src && addresses.image(src, { id: page.id, base: hints.base });
      const parts = {
        breadcrumbs: breadcrumbsOf(page),
        details: { ...others, ...(image && { image }) },
        metadata: { ...metadataOf(page), ...(versions.length > 0 && { version: namesOf(page) }) },
      };
      return {
        ...read,
        url: page.url ?? addressOf(page.id),
        ...Object.fromEntries(Object.entries(parts).filter(([, part]) => Object.keys(part).length > 0)),
        ...(clusters.has(page) && { duplicateCluster: clusters.get(page) }),
      };
    });

  const folders = new Map<string, string[]>();
  for (const { name, folder } of versions.flat()) folders.set(name, [...(folders.get(name) ?? []), folder]);
  return { documents, dropped, filters, sorts, versions: folders };
}

/** Where the pages have a key named "version" of their own, none are looked for. */
function versionsOf(
  pages: readonly Page[],
  option: NonNullable<Config["versions"]>,
  keys: string[],
): Versions {
  if (typeof option === "object") return givenVersions(pages, option);
  return option && !keys.includes("version") ? detectVersions(pages) : [];
}

/** The root, the folders that hold every page, and those of versions and translations. */
function homeFolders(pages: readonly Page[], versions: Versions): Set<string> {
  const homes = new Set(["", ...versions.flat().map(({ folder }) => folder)]);
  const counts = new Map<string, number>();
  for (const { id, language } of pages) {
    let folder = "";
    for (const step of id.split("/").slice(0, -1)) {
      folder += `${step}/`;
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
      if (namesLanguage(step, language) || counts.get(folder) === pages.length) homes.add(folder);
    }
  }
  return homes;
}
