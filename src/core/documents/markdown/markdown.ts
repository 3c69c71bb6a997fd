/** Markdown as a tree whose text knows its place in the source. */
import type { SyntaxNode } from "@lezer/common";
import { type ChildNode, Element, isText, Text, Document as Tree } from "domhandler";
import { appendChild, filter, textContent } from "domutils";
import { decodeHTML } from "entities/decode";
import Slugger from "github-slugger";
import { badInput } from "../../errors.ts";
import { MAX_NESTING, parseHtml } from "../html/html.ts";
import { markdownParser } from "./parser.ts";

const FRONT_MATTER = /^\ufeff?(?:--- *\n(?:[\w"'][^\n:]*:[\s\S]*?\n)?--- *(?=\n|$))?/;
const MARKUP =
  /Mark$|^(TaskMarker|TableDelimiter|CodeInfo|Link(Title|Label|Reference)|HorizontalRule|Comment(Block)?)$/;
const INLINE = /Emphasis|Strikethrough|InlineCode|[Ll]ink$|^(URL|Image|CodeText)$/;

/** The tree that this Markdown would have as HTML, with each text's place in the Markdown. Front matter is left out. */
export function parseMarkdown(markdown: string): Tree {
  // The parser knows only LF. Front matter becomes as many blank lines, so that no offset moves.
  const source = markdown
    .replace(/\r\n?/g, "\n")
    // It also misses a table whose rule has spaces after its last bar.
    .replace(/(?<=-:? ?)\|([ \t]+)$/gm, "$1|")
    .replace(FRONT_MATTER, (matter) => "\n".repeat(matter.length));
  const slugger = new Slugger();
  const textOf = (from: number, to: number, text = source.slice(from, to)) =>
    Object.assign(new Text(text), { startIndex: from, endIndex: to - 1 });

  const convert = (node: SyntaxNode, depth: number): ChildNode[] => {
    if (depth > MAX_NESTING) throw badInput(`Its elements nest more than ${MAX_NESTING} deep.`);
    const { name, from, to } = node;
    if (MARKUP.test(name) || (name === "URL" && node.parent?.name !== "Autolink")) return [];
    if (name === "Escape") return [textOf(from + 1, to)];
    if (name === "Entity") return [textOf(from, to, decodeHTML(source.slice(from, to)))];
    if (name === "HTMLTag" || name === "HTMLBlock") return htmlAt(source, from, to);

    const element = new Element(tagOf(name), {});
    let place = from;
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (child.from > place) appendChild(element, textOf(place, child.from));
      for (const converted of convert(child, depth + 1)) appendChild(element, converted);
      place = child.to;
    }
    if (to > place && name !== "HardBreak") appendChild(element, textOf(place, to));
    if (name.includes("Heading")) element.attribs.id = slugger.slug(textContent(element).trim());
    return [element];
  };

  const tree = new Tree([]);
  for (const child of convert(markdownParser.parse(source).topNode, 0)) appendChild(tree, child);
  if (source.length < markdown.length) restoreOffsets(tree, markdown);
  return tree;
}

/** Counts the carriage returns of CRLF again. */
function restoreOffsets(tree: Tree, markdown: string): void {
  const offsets = new Uint32Array(markdown.length);
  for (let at = 0, count = 0; at < markdown.length; at++)
    if (!markdown.startsWith("\r\n", at)) offsets[count++] = at;
  for (const node of filter(isText, tree))
    [node.startIndex, node.endIndex] = [offsets[node.startIndex!]!, offsets[node.endIndex!]!];
}

function tagOf(name: string): string {
  if (name.includes("Heading")) return `h${name.at(-1)}`;
  if (name === "FencedCode" || name === "CodeBlock") return "pre";
  return name === "TableCell" ? "td" : INLINE.test(name) ? "span" : "div";
}

function htmlAt(source: string, from: number, to: number): ChildNode[] {
  const { children } = parseHtml(source.slice(from, to));
  for (const node of filter(() => true, children)) {
    node.startIndex! += from;
    node.endIndex! += from;
  }
  return [...children];
}
