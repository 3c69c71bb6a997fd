/** Markdown as a tree whose text knows its place in the source. */
import { isText, type Text, type Document as Tree } from "domhandler";
import { filter } from "domutils";
import { parseHtml } from "../html/parse.ts";
import { renderMarkdown } from "./render.ts";

/** The tree that this Markdown has as HTML. A text's indices are those of a stretch of the Markdown that holds it. */
export function parseMarkdown(markdown: string): Tree {
  const { html, places } = renderMarkdown(markdown);
  const tree = parseHtml(html, { withPlaces: true });
  let passed = 0;
  /** The last place that starts by this offset of the HTML. They are asked for in order. */
  const placeOf = (offset: number) => {
    while ((places[passed]?.html ?? Infinity) <= offset) passed++;
    return places[passed - 1] ?? { html: 0, source: 0 };
  };
  for (const node of filter(isText, tree) as Text[]) {
    const first = node.startIndex! + Math.max(0, node.data.search(/\S/));
    const { html, source, isRaw } = placeOf(first);
    placeOf(node.endIndex! - 1);
    node.startIndex = source + (isRaw ? first - html : 0);
    node.endIndex = Math.max(node.startIndex, places[passed]?.source ?? markdown.length);
  }
  return tree;
}
