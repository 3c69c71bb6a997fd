import type { Hit } from "inkling-search";
import type { Route } from "../route.ts";

/** Where a hit leads: its page, with its best passage marked. */
export function placeOf({ id, excerpt, marks, sections: [best] }: Hit): Route {
  const anchor = /#(.*)/s.exec(best!.url)?.[1];
  return {
    page: id,
    at: anchor && decodeURIComponent(anchor),
    words: [...new Set(marks.map((span) => excerpt.slice(...span).toLowerCase()))].join(" "),
    text: excerpt.replace(/^… | …$/g, ""),
  };
}
