/** What a reader sees of a few nodes. */
import { type AnyNode, type Element, isTag, isText } from "domhandler";
import { isDecoration } from "./decoration.ts";

/** Titles, headings and anchors are repeated in every chunk beneath them. */
export const MAX_HEADING_LENGTH = 300;

/** Elements that do not end a word: `<b>un</b>safe` is one. */
export const INLINE = new Set(
  `a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q s samp slot small span strike strong
  sub sup time tt u var wbr ruby rb semantics mrow mi mn mo ms mtext msub msup msubsup msqrt mstyle mover munder`.split(
    /\s+/,
  ),
);

const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\uff01-\uff60]`;
const UNSPACED_WRAP = new RegExp(`(${UNSPACED})[ \\t\\r]*\\n\\s*(?=${UNSPACED})`, "gu");

/** On one line. */
export function textOf(nodes: readonly AnyNode[], isSkipped: (element: Element) => boolean): string {
  const read = (node: AnyNode): string => {
    if (isText(node)) return unwrap(node.data);
    if (!isTag(node) || isSkipped(node) || isDecoration(node)) return "";
    const gap = INLINE.has(node.name) ? "" : " ";
    return gap + node.children.map(read).join("") + gap;
  };
  return squeeze(nodes.map(read).join(""));
}

/** A hint of where a long word may break does not end the word. */
export function squeeze(text: string): string {
  return text
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

/** In scripts without spaces, a line may be wrapped inside a word. */
export function unwrap(text: string): string {
  return /[\u0e00-\uffff]/.test(text) ? text.replace(UNSPACED_WRAP, "$1") : text;
}

/** From 1 to 6, or 0 for any other element. */
export function headingLevel({ name }: Element): number {
  return (name.length === 2 && name[0] === "h" && Number(name[1])) || 0;
}

/** Cuts at a word's end, where there is one. */
export function shortened(text: string, length: number): string {
  const characters = Array.from(text);
  if (characters.length <= length) return text;
  return `${characters
    .slice(0, length)
    .join("")
    .replace(/\s+\S*$|.$/u, "")}…`;
}
