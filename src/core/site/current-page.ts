import { languageKey } from "../analysis/language-tags.ts";
import type { Manifest } from "../format/manifest.ts";

/** A page's `lang`, and for each bundle its path within that site, if it is there. */
export interface PageLocation {
  lang: string;
  paths: (string | undefined)[];
}

/** The language and the version of the page being read, where the site has them. */
export interface CurrentPage {
  language?: string;
  version?: string;
}

export function currentPageOf(
  pageLocation: PageLocation | undefined,
  languages: readonly string[],
  manifests: readonly Manifest[],
): CurrentPage {
  if (!pageLocation) return {};
  const { lang, paths } = pageLocation;
  const tags = lang ? [lang] : (paths.find(Boolean)?.split("/").slice(0, -1) ?? []);
  const folders = manifests.flatMap(({ versions = [] }, at) =>
    versions.flatMap(([name, folders]) =>
      folders.filter((folder) => paths[at]?.startsWith(folder)).map((folder) => ({ name, folder })),
    ),
  );
  return {
    language: tags.map(languageKey).find((key) => languages.includes(key!)),
    version: folders.sort((a, b) => b.folder.length - a.folder.length)[0]?.name,
  };
}
