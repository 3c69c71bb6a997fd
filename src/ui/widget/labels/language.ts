/** The little of the labels that is needed before the visitor has turned to the box. */
import type { Labels } from "./english.ts";

/** The placeholder in each language that has a translation. */
export const SEARCH: Record<string, string> = {
  ar: "بحث",
  cs: "Hledat",
  da: "Søg",
  de: "Suchen",
  el: "Αναζήτηση",
  es: "Buscar",
  fa: "جستجو",
  fi: "Hae",
  fr: "Rechercher",
  he: "חיפוש",
  hi: "खोजें",
  id: "Cari",
  it: "Cerca",
  ja: "検索",
  ko: "검색",
  nb: "Søk",
  nl: "Zoeken",
  pl: "Szukaj",
  pt: "Pesquisar",
  ro: "Caută",
  ru: "Поиск",
  sv: "Sök",
  tr: "Ara",
  uk: "Пошук",
  vi: "Tìm kiếm",
  zh: "搜索",
  "zh-Hant": "搜尋",
};

/** The language around an element, as the translations are named. */
export function languageOf(host: Element): string {
  const tag = (host.closest("[lang]") ?? document.documentElement).getAttribute("lang")?.toLowerCase() ?? "";
  if (/^zh[-_](hant|tw|hk|mo)/.test(tag)) return "zh-Hant";
  return (/^[a-z]{2,3}\b/.exec(tag.replace("_", "-"))?.[0] ?? "en").replace(/^n[no]$/, "nb");
}

export function isRightToLeft(language: string): boolean {
  return /^(ar|fa|he|ur|ps|yi|dv|ckb)\b/.test(language);
}

export function searchIn(language: string): string {
  return SEARCH[language] ?? "Search";
}

/** What the owner has put in the attribute `label-<name>`. */
export function ownLabel(host: Element, name: keyof Labels): string | undefined {
  return host.getAttribute(`label-${name}`) ?? undefined;
}

/** Search works in English too, so a failure to load is not one of search. */
export async function loadTranslation(language: string): Promise<Labels | undefined> {
  if (!SEARCH[language]) return undefined;
  return (await import("./widget-translations.ts").catch(() => undefined))?.translationFor(language);
}
