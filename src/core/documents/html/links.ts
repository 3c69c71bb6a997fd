import { type AnyNode, type Element, isTag } from "domhandler";
import type { Document } from "../document.ts";
import { outline } from "./outline.ts";

/** A longer link is a card or a paragraph, and no name for its target. */
const MAX_LINK_LENGTH = 100;

export function linksIn(
  nodes: readonly AnyNode[],
  isSkipped: (element: Element) => boolean,
  links: NonNullable<Document["links"]> = [],
): NonNullable<Document["links"]> {
  for (const node of nodes) {
    if (!isTag(node) || isSkipped(node)) continue;
    const href = node.name === "a" && node.attribs.href;
    if (!href) linksIn(node.children, isSkipped, links);
    else {
      const text = outline(node.children, isSkipped).sections[0]?.text;
      if (text && text.length <= MAX_LINK_LENGTH) links.push({ href, text });
    }
  }
  return links;
}
