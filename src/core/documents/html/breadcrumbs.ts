import type { Element } from "domhandler";
import { textContent } from "domutils";
import { attempt } from "../../util/attempt.ts";
import { isPlainObject } from "../metadata.ts";
import { NOT_A_CRUMB } from "./layouts.ts";
import { closest, elementsOf, type Matcher, selector } from "./selectors.ts";
import { squeeze, textOf } from "./text.ts";

/** A step of a page's breadcrumbs, as the page writes it. A last one without an address is the page itself. */
export interface Crumb {
  text: string;
  href?: string;
}

const SEPARATORS = /^(?:[\s»›>/|→·]+\s)|(?:\s*[»›→]|\s[>/|·])\s*$|^[»›>/|→·]$/g;
const isNoCrumb = selector(NOT_A_CRUMB);
const isLink = selector("a[href]");
const isCurrentPage = selector("[aria-current=page], .nav-item-this");
const isItem = selector("li");
const isSphinxItem = selector(".nav-item");
const isContent = selector("h1, h2, main, article, [role=main]");

/** The first breadcrumbs that these elements hold, whole. Those that a reader sees come before structured data. */
export function trailIn(candidates: readonly Element[], isIgnored: Matcher): Crumb[] | undefined {
  const isData = (element: Element) => element.name === "script";
  for (const element of candidates.toSorted((a, b) => Number(isData(a)) - Number(isData(b)))) {
    if (closest(element, isIgnored)) continue;
    const crumbs = isData(element) ? structured(textContent(element)) : shown(element, isIgnored);
    if (crumbs.length > 0) return crumbs;
  }
  return undefined;
}

function shown(trail: Element, isIgnored: Matcher): Crumb[] {
  const inner = elementsOf(trail.children);
  // A layout may only say that it "has-breadcrumbs".
  if (inner.some(isContent)) return [];
  const isLeftOut = (element: Element) => isIgnored(element) || isNoCrumb(element);
  const items = inner.filter(trail.attribs.class === "related" ? isSphinxItem : isItem);
  return (items.length > 0 ? items : inner.filter(isLink))
    .filter((item) => closest(item, (outer) => outer === trail || isLeftOut(outer)) === trail)
    .map((item) => {
      const parts = elementsOf([item]);
      return {
        text: textOf(item.children, (part) => isLeftOut(part) || isItem(part)).replace(SEPARATORS, ""),
        href: parts.some(isCurrentPage) ? undefined : parts.find(isLink)?.attribs.href,
      };
    });
}

/** A schema.org `BreadcrumbList` in JSON-LD. */
function structured(json: string): Crumb[] {
  let items: unknown;
  attempt(() =>
    JSON.parse(json, (_, value) => {
      if (value?.["@type"] === "BreadcrumbList") items ??= value.itemListElement;
      return value;
    }),
  );
  const string = (...values: unknown[]) =>
    values.find((value) => typeof value === "string") as string | undefined;
  return [items]
    .flat()
    .filter(isPlainObject)
    .sort((a, b) => Number(a.position) - Number(b.position))
    .map(({ name, item }) => {
      const thing = isPlainObject(item) ? item : {};
      return { text: squeeze(string(name, thing.name) ?? ""), href: string(item, thing["@id"], thing.url) };
    });
}
