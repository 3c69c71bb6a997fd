import { type AnyNode, type Element, isTag } from "domhandler";
import type { Document } from "../document.ts";
import { outline } from "./outline.ts";

/** A longer link is a card or a paragraph, and no name for its target. */
const MAX_LINK_LENGTH = 100;
const SAMPLED_LINKS = 20;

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

/** The first few links that may lead to another page of the site. */
export function sampleLinks(elements: readonly Element[]): string[] {
  const hrefs = new Set<string>();
  for (const { name, attribs } of elements) {
    const href = name === "a" && attribs.href?.split(/[?#]/, 1)[0];
    if (href && !/^(mailto|javascript|tel|data):/i.test(href) && hrefs.add(href).size === SAMPLED_LINKS)
      break;
  }
  return [...hrefs];
}
