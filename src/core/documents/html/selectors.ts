import { compile } from "css-select";
import { type AnyNode, type ChildNode, type Element, isTag, type ParentNode } from "domhandler";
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
    else if (node.attribs.shadowrootmode) elementsOf((node.children[0] as ParentNode).children, elements);
  }
  return elements;
}

/** Removes the nodes that match, in one pass over each list of siblings. */
export function prune(parent: ParentNode, isRemoved: (node: ChildNode) => boolean): void {
  parent.children = parent.children.filter((node) => !isRemoved(node));
  for (const [at, node] of parent.children.entries()) {
    [node.prev, node.next] = [parent.children[at - 1] ?? null, parent.children[at + 1] ?? null];
    if ("children" in node) prune(node, isRemoved);
  }
}

/** The node itself or its nearest ancestor that matches. */
export function closest(node: AnyNode | null, matches: Matcher): Element | undefined {
  for (let outer = node; outer; outer = outer.parent) if (isTag(outer) && matches(outer)) return outer;
  return undefined;
}
