import { compile } from "css-select";
import type { AnyNode, Element } from "domhandler";
import { InklingError, messageOf } from "../errors.ts";

export type Matcher = (element: Element) => boolean;

export function selector(css: string): (element: AnyNode) => boolean {
  try {
    return compile<AnyNode, Element>(css);
  } catch (error) {
    throw new InklingError("bad-input", `"${css}" is not a CSS selector: ${messageOf(error)}`);
  }
}

/** The node itself or its nearest ancestor that matches. */
export function closest(node: AnyNode | null, matches: Matcher): Element | undefined {
  if (node === null || !("attribs" in node)) return undefined;
  return matches(node) ? node : closest(node.parent, matches);
}
