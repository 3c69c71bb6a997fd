/** Tells HTML in Markdown from prose about it: "Set the <title> of each page", `List<String>`, `<your name>`. */
import { getOrAdd } from "../../util/maps.ts";

/** Stands for a `<` that is text. It is a noncharacter, and so means nothing to the parser or to anyone else. */
export const LITERAL_BRACKET = "\ufdd0";

const CODE_OR_TAG =
  /\\.|`[^`\n]*`|\](?:\(|:)[ \t]*<|<(\/?)([a-z][a-z\d-]*)(?=[\s/>]|$)(?=([^<>]*))|<(?:!--|\?|!\[CDATA\[)/gi;
const wordsOf = (list: string) => new Set(list.split(" "));
/** Their content is not shown as text. */
const HIDING = wordsOf(
  "title head script style textarea iframe template noscript noembed noframes select datalist object dialog xmp",
);
const EMPTY = wordsOf("br hr wbr");
const OPTIONAL_END = wordsOf("p li dt dd tr td th thead tbody tfoot option rt rp");

interface Tag {
  at: number;
  name: string;
  isClosing: boolean;
  /** All that stands between its name and its `>`. */
  rest: string;
}

/** The same Markdown, of the same length, in which no tag can swallow the text after it. */
export function withLiteralTags(markdown: string): string {
  const literal: number[] = [];
  const open = new Map<string, Tag[]>();
  const alone: Tag[] = [];
  const lastCommentEnd = markdown.lastIndexOf("-->");
  for (const { 0: found, 1: slash, 2: name, 3: rest = "", index: at } of markdown.matchAll(CODE_OR_TAG)) {
    if (!name) {
      if (found[0] === "<" && (found !== "<!--" || at > lastCommentEnd)) literal.push(at);
      continue;
    }
    const tag = { at, name: name.toLowerCase(), isClosing: !!slash, rest };
    const stack = getOrAdd(open, tag.name, () => []);
    const opening = tag.isClosing ? stack.pop() : undefined;
    if (!opening) (tag.isClosing ? alone : stack).push(tag);
    else if (HIDING.has(tag.name) && !(startsLine(markdown, opening) && endsLine(markdown, tag)))
      literal.push(opening.at, at);
  }
  for (const tag of [alone, ...open.values()].flat()) if (!standsAlone(markdown, tag)) literal.push(tag.at);

  const ends = literal.sort((a, b) => a - b);
  return [-1, ...ends].map((after, at) => markdown.slice(after + 1, ends[at])).join(LITERAL_BRACKET);
}

/** Whether a tag is HTML though nothing closes or opens it. */
function standsAlone(markdown: string, tag: Tag): boolean {
  const { at, name, isClosing, rest } = tag;
  if (HIDING.has(name)) return false;
  if (EMPTY.has(name) || rest.endsWith("/")) return true;
  if (OPTIONAL_END.has(name)) return startsLine(markdown, tag) || markdown[at - 1] !== " ";
  const hasAttributes = rest.includes("=");
  if (name === "img" || name === "a") return hasAttributes;
  return (hasAttributes || isClosing) && startsLine(markdown, tag);
}

/** Another tag beside it counts as the line's edge. */
function startsLine(markdown: string, { at }: Tag): boolean {
  const edge = /(?<=(?:^|[>\ufeff])[ \t]*)/my;
  edge.lastIndex = at;
  return edge.test(markdown);
}

function endsLine(markdown: string, { at }: Tag): boolean {
  const edge = /<[^<>]*>[ \t]*(?:$|<)/my;
  edge.lastIndex = at;
  return edge.test(markdown);
}
