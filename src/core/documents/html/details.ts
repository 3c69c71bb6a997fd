import type { Element } from "domhandler";
import { captures, MAX_VALUE_LENGTH } from "./captures.ts";
import { ORNAMENT } from "./layouts.ts";
import { type Matcher, selector } from "./selectors.ts";
import { squeeze } from "./text.ts";

/** `src` is as the page wrote it, or "" for one that is inlined as data. */
export interface Picture {
  src: string;
  alt: string;
}

const LARGEST_ICON_PIXELS = 48;
const isOrnament = selector(ORNAMENT);

/** The details that a page sets, and those that it gives as defaults. */
export function detailsOf(
  marked: readonly Element[],
  isLeftOut: Matcher,
): Record<"given" | "defaults", Record<string, string>> {
  return {
    given: Object.fromEntries(captures(marked, "meta", isLeftOut)),
    defaults: Object.fromEntries(captures(marked, "default-meta", isLeftOut)),
  };
}

/** Icons and badges picture nothing. */
export function pictureOf(image: Element): Picture | undefined {
  const { src = "", alt = "", width, height } = image.attribs;
  const isIcon = [width, height].some(
    (size) => size && Number(size.replace("px", "")) <= LARGEST_ICON_PIXELS,
  );
  if (isIcon || isOrnament(image)) return undefined;
  return { src: /^\s*(data:|$)/i.test(src) ? "" : src, alt: squeeze(alt).slice(0, MAX_VALUE_LENGTH) };
}
