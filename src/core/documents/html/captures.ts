import type { Element } from "domhandler";
import { markValues } from "./marks.ts";
import type { Matcher } from "./selectors.ts";
import { squeeze, textOf } from "./text.ts";

/** Values travel with every hit, and one attribute on the wrong element would take a whole page. */
export const MAX_VALUE_LENGTH = 2000;

/** The marks that give a page a value. */
export const CAPTURED = ["filter", "sort", "meta", "default-meta"] as const;

/** `key`, `key[attribute]` or `key:literal`. A literal runs to the end, commas and all. */
const CAPTURE = /([^,:[]+)(?:\[([^\]]*)\]?[^,]*|:(.*))?/gs;

/** The keys and values that these elements give by one of the marks, in the page's order. Empty ones are left out. */
export function captures(
  marked: readonly Element[],
  mark: (typeof CAPTURED)[number],
  isLeftOut: Matcher,
): [key: string, value: string][] {
  return marked.flatMap((element) =>
    markValues(element, mark)
      .flatMap((list) => [...list.matchAll(CAPTURE)])
      .map(([, key, attribute, literal]): [string, string] => {
        const value =
          attribute === undefined
            ? (literal ?? textOf(element.children, isLeftOut))
            : element.attribs[attribute.trim().toLowerCase()];
        return [tidy(key!), typeof value === "string" ? tidy(value) : ""];
      })
      .filter(([key, value]) => key && value),
  );
}

function tidy(text: string): string {
  return squeeze(text).normalize().slice(0, MAX_VALUE_LENGTH);
}
