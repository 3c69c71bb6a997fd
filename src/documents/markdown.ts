import { type ChildNode, Element, Text, Document as Tree } from "domhandler";
import { appendChild, filter } from "domutils";
import Slugger from "github-slugger";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { frontmatterFromMarkdown } from "mdast-util-frontmatter";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { toString as plainText } from "mdast-util-to-string";
import { frontmatter } from "micromark-extension-frontmatter";
import { gfm } from "micromark-extension-gfm";
import { InklingError } from "../errors.ts";
import { MAX_NESTING, parseHtml } from "./html.ts";

const INLINE = new Set(["emphasis", "strong", "delete", "link", "linkReference", "inlineCode"]);

/** The tree that this Markdown would have as HTML, with each text's place in the Markdown. Front matter is left out. */
export function parseMarkdown(markdown: string): Tree {
  const slugger = new Slugger();
  // The parser's offsets do not count a byte-order mark.
  const shift = markdown.startsWith("\ufeff") ? 1 : 0;
  const textOf = (value: string, startIndex: number, end: number) =>
    Object.assign(new Text(value), { startIndex, endIndex: end - 1 });

  const convert = (node: Nodes, depth: number): ChildNode[] => {
    if (depth > MAX_NESTING)
      throw new InklingError("bad-input", `Its elements nest more than ${MAX_NESTING} deep.`);
    const [start, end] = [node.position!.start.offset! + shift, node.position!.end.offset! + shift];
    if (node.type === "yaml") return [];
    if (node.type === "text") return [textOf(node.value, start, end)];
    if (node.type === "html") {
      const { children } = parseHtml(markdown.slice(start, end));
      for (const inner of filter(() => true, children)) {
        inner.startIndex! += start;
        inner.endIndex! += start;
      }
      return [...children];
    }
    const element = new Element(
      tagOf(node),
      node.type === "heading" ? { id: slugger.slug(plainText(node)) } : {},
    );
    // A fence's first line names the language.
    const fence = node.type === "code" && node.lang ? markdown.slice(start, end).search(/[\r\n]|$/) : 0;
    const children = "children" in node ? node.children.flatMap((child) => convert(child, depth + 1)) : [];
    if ("value" in node) children.push(textOf(node.value, start + fence, end));
    if ("alt" in node && node.alt) children.push(textOf(node.alt, start, end));
    for (const child of children) appendChild(element, child);
    return [element];
  };

  const root = fromMarkdown(markdown, {
    extensions: [gfm(), frontmatter()],
    // Without the pass that links bare addresses, which leaves nodes that have no position.
    mdastExtensions: [
      gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] })),
      frontmatterFromMarkdown(),
    ],
  });
  const tree = new Tree([]);
  for (const child of convert(root, 0)) appendChild(tree, child);
  return tree;
}

function tagOf(node: Nodes): string {
  if (node.type === "heading") return `h${node.depth}`;
  if (node.type === "code") return "pre";
  return node.type === "tableCell" ? "td" : INLINE.has(node.type) ? "span" : "div";
}
