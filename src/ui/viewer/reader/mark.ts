import { element } from "../../shared/dom.ts";
import { findPassage, PageText } from "../../shared/find-passage.ts";
import type { Route } from "../route.ts";
import { findWord } from "./find-words.ts";

const MAX_MARKS = 2000;

/** What stands in for highlights before Safari 17.2 and Firefox 140. */
let wrappers: HTMLElement[] = [];

/** Marks a hit's passage, looked for from `anchor` on, and its words in `root`. Returns the first word of the passage, or else its start. */
export function markHit(root: Node, { text = "", words = "" }: Route, anchor?: Node): Range | undefined {
  clearMarks();
  if (!text && !words) return undefined;
  const page = new PageText(root, anchor);
  const { passage = [] } = findPassage(page, { excerpt: text, marks: [] }) ?? {};
  const found = words.split(" ").flatMap((word) => findWord(page, word));
  const inPassage = found
    .filter((word) => passage.some((part) => part.isPointInRange(word.startContainer, word.startOffset)))
    .sort((a, b) => a.compareBoundaryPoints(Range.START_TO_START, b));
  const marks = [...new Set([...inPassage, ...found])].slice(0, MAX_MARKS);
  if (CSS.highlights) {
    CSS.highlights.set("passage", new Highlight(...passage));
    CSS.highlights.set("word", new Highlight(...marks));
  } else wrappers = marks.flatMap(wrap);
  return inPassage[0] ?? passage[0];
}

export function clearMarks(): void {
  CSS.highlights?.clear();
  for (const wrapper of wrappers.splice(0)) wrapper.replaceWith(...wrapper.childNodes);
}

function wrap(word: Range): HTMLElement[] {
  if (word.collapsed || word.startContainer !== word.endContainer) return [];
  const wrapper = element("mark");
  word.surroundContents(wrapper);
  word.selectNodeContents(wrapper.firstChild!);
  return [wrapper];
}
