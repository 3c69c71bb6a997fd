/** What a site's links say of the places that they lead to. Its own index pages are the best witnesses. */
import { NAME } from "../../../core/keyword/names.ts";
import { getOrAdd } from "../../../core/util/maps.ts";
import type { Draft } from "./draft.ts";

const WHOLE_NAME = new RegExp(String.raw`^(${NAME})\s?(\(.*|<.*)?$`, "su");

export interface Citation {
  /** How many links lead here from other pages. */
  count: number;
  /** The names that are a link's whole text. */
  names: Set<string>;
}

/** By anchor, which is "" for the page as a whole. */
export type Citations = ReadonlyMap<string, Citation>;

/** By page. */
export function citationsIn(pages: readonly Draft[]): Map<string, Citations> {
  const citations = new Map(pages.map(({ id }) => [id, new Map<string, Citation>()]));
  const names = new Map<string, string>();
  for (const { id, lines } of pages) {
    for (const { links } of lines) {
      for (const { path, anchor = "", text } of links ?? []) {
        const anchors = citations.get(path!);
        if (!anchors) continue;
        const citation = getOrAdd(anchors, anchor, () => ({ count: 0, names: new Set<string>() }));
        if (path !== id) citation.count++;
        const name = getOrAdd(names, text, () => WHOLE_NAME.exec(text)?.[1] ?? "");
        if (name) citation.names.add(name);
      }
    }
  }
  return citations;
}
