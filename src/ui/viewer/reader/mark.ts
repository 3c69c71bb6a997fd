import { findPassage, PageText } from "../../shared/find-passage.ts";
import type { Route } from "../route.ts";

/** Highlights a hit's passage and words in `root`, and returns the passage, looked for from `anchor` on. */
export function markHit(root: Node, { text = "", words = "" }: Route, anchor?: Node): Range | undefined {
  clearMarks();
  if (!text && !words) return undefined;
  const page = new PageText(root, anchor);
  const { passage = [] } = findPassage(page, { excerpt: text, marks: [] }) ?? {};
  const matches = words.split(" ").flatMap((word) => page.occurrences(word).filter(startsWord));
  if (CSS.highlights) {
    CSS.highlights.set("passage", new Highlight(...passage));
    CSS.highlights.set("word", new Highlight(...matches.slice(0, 2000)));
  }
  return passage[0];
}

export function clearMarks(): void {
  CSS.highlights?.clear();
}

/** Scripts without case have no spaces to go by, or attach their particles. A capital starts a part of an identifier. */
function startsWord({ startContainer, startOffset }: Range): boolean {
  const pair = startContainer.textContent!.slice(Math.max(0, startOffset - 1), startOffset + 1);
  return startOffset === 0 || !/^(\p{LC}\p{Ll}|\p{Lu}\p{Lu}|\d\d)/u.test(pair);
}
