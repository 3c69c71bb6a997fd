import { compile } from "css-select";
import { type AnyNode, type Element, isTag } from "domhandler";
import { badInput, messageOf } from "../../errors.ts";
import { prefilterFor } from "./prefilter.ts";

export type Matcher = (element: Element) => boolean;

export function selector(css: string): Matcher {
  try {
    const matches = compile<AnyNode, Element>(css);
    const mayMatch = prefilterFor(css);
    return (element) => mayMatch(element) && matches(element);
  } catch (error) {
    throw badInput(`"${css}" is not a CSS selector: ${messageOf(error)}`, error);
  }
}

/** In the page's order, without those in templates. Searching this list is several times faster than the tree. */
export function elementsOf(nodes: readonly AnyNode[], elements: Element[] = []): Element[] {
  for (const node of nodes) {
    if (!isTag(node)) continue;
    elements.push(node);
    if (node.name !== "template") elementsOf(node.children, elements);
  }
  return elements;
}

/** The node itself or its nearest ancestor that matches. */
export function closest(node: AnyNode | null, matches: Matcher): Element | undefined {
  if (node === null || !("attribs" in node)) return undefined;
  return matches(node) ? node : closest(node.parent, matches);
}
