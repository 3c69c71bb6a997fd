/** Finding and marking, on its page, the passage of a hit that was followed. */
import type { Excerpt } from "inkling-search";

export interface Passage extends Excerpt {
  url: string;
}

/** Hosts redirect between `/a/index.html`, `/a/`, `/a.html` and `/a`. */
export function isHere({ url }: Passage): boolean {
  const pageOf = ({ origin, pathname, search }: URL | Location) =>
    origin + pathname.replace(/(\/index)?\.html?$|\/$/, "") + search;
  return pageOf(new URL(url)) === pageOf(location);
}
