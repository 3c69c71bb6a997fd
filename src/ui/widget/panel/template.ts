import type { Hit } from "inkling-search";
import { valuesOf } from "inkling-search/internal";
import { fill } from "../../shared/dom.ts";
import type { Translator } from "../labels/translator.ts";

/**
 * A copy of the owner's template for one hit. A page's words only ever become text, and its image the `src` of
 * an `<img>`. An element whose value the hit lacks is left out.
 */
export function filledTemplate(
  template: HTMLTemplateElement,
  hit: Hit,
  texts: Record<string, (Node | string)[]>,
  image: string | undefined,
  translator: Translator,
): DocumentFragment {
  const contentOf = (name: string): (Node | string)[] => {
    const [, group, key = ""] = /^(details|metadata)\.(.*)/.exec(name) ?? [];
    if (group)
      return [
        valuesOf(hit[group as "details" | "metadata"], key)
          .map((value) => translator.value(value))
          .join(", "),
      ];
    return (Object.hasOwn(texts, name) ? texts[name]! : []).map((part) =>
      typeof part === "string" ? part : part.cloneNode(true),
    );
  };
  const has = (name: string) => contentOf(name).some(Boolean);

  const copy = document.importNode(template.content, true);
  // Text in these would be run or applied.
  for (const each of copy.querySelectorAll("script, style[data-text]")) each.remove();
  for (const each of copy.querySelectorAll<HTMLElement>("[data-if], [data-text]")) {
    const { if: condition, text } = each.dataset;
    if (![condition, text].every((name) => name === undefined || has(name))) each.remove();
    else if (text) fill(each, ...contentOf(text));
  }
  for (const each of copy.querySelectorAll<HTMLImageElement>("img[data-image]")) {
    if (image) each.src = image;
    else each.remove();
  }
  return copy;
}
