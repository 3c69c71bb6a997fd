import type { Element } from "domhandler";
import { captures, MAX_VALUE_LENGTH } from "./captures.ts";
import type { Landmarks } from "./landmarks.ts";
import { ORNAMENT } from "./layouts.ts";
import { squeeze } from "./outline.ts";
import { type Matcher, selector } from "./selectors.ts";

const LARGEST_ICON_PIXELS = 48;
const isOrnament = selector(ORNAMENT);

/** The page's own details, over its automatic image, over its defaults. `image` is still as the page wrote it. */
export function detailsOf(
  marked: readonly Element[],
  image: Element | undefined,
  isLeftOut: Matcher,
): { title?: string; defaultTitle?: string; details: Record<string, string> } {
  const { title, ...given } = Object.fromEntries(captures(marked, "meta", isLeftOut));
  const { title: defaultTitle, ...defaults } = Object.fromEntries(
    captures(marked, "default-meta", isLeftOut),
  );
  // A description goes only with its own image.
  if (given.image || image) delete defaults.image_alt;
  const alt = squeeze(image?.attribs.alt ?? "").slice(0, MAX_VALUE_LENGTH);
  const automatic = image && !given.image && { image: image.attribs.src!, ...(alt && { image_alt: alt }) };
  return { title, defaultTitle, details: { ...defaults, ...automatic, ...given } };
}

/** The first picture after the page's `<h1>`, if it has one. Icons and what is inlined as data do not count. */
export function leadingImage(
  { headlinesAndImages }: Landmarks,
  headline: Element | undefined,
  isEligible: Matcher,
): Element | undefined {
  return headlinesAndImages.slice(headline ? headlinesAndImages.indexOf(headline) : 0).find((element) => {
    const { src, width, height } = element.attribs;
    const isIcon = [width, height].some(
      (size) => size && Number(size.replace("px", "")) <= LARGEST_ICON_PIXELS,
    );
    return src?.trim() && !/^\s*data:/i.test(src) && !isIcon && !isOrnament(element) && isEligible(element);
  });
}
