/** The attributes by which an owner says how to index a page: `data-inkling-*`, and Pagefind's, which mean the same. */
import type { Element } from "domhandler";

/** Of an element that has both, the later wins. */
const PREFIXES = ["data-pagefind-", "data-inkling-"];
const NAMES = [
  "body",
  "ignore",
  "index-attrs",
  "weight",
  "title",
  "filter",
  "sort",
  "meta",
  "default-meta",
] as const;
export type Mark = (typeof NAMES)[number];
const ATTRIBUTES = new Set(PREFIXES.flatMap((prefix) => NAMES.map((name) => prefix + name)));

export function isMarked({ attribs }: Element): boolean {
  for (const name in attribs) if (ATTRIBUTES.has(name)) return true;
  return false;
}

export function markValues({ attribs }: Element, mark: Mark): string[] {
  return PREFIXES.flatMap((prefix) => attribs[prefix + mark]?.trim() ?? []);
}

export function hasMark(element: Element, mark: Mark): boolean {
  return isMarked(element) && markValues(element, mark).length > 0;
}

/** Whether not even metadata may be read from it. An unknown value counts as "all", as in Pagefind. */
export function isWhollyIgnored(element: Element): boolean {
  return markValues(element, "ignore").some((value) => value !== "" && value.toLowerCase() !== "index");
}
