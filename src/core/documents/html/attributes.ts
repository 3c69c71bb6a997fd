/** What an owner's marks do to the content: its roots, sections and weights. */

import { type AnyNode, Element, Text } from "domhandler";
import { findOne, prependChild, textContent } from "domutils";
import { linesOf } from "./lines.ts";
import { markValues } from "./marks.ts";
import { closest, type Matcher } from "./selectors.ts";
import { headingLevel, textOf } from "./text.ts";

/** As in Pagefind, a weight of 0 leaves words findable. */
const [LEAST_WEIGHT, GREATEST_WEIGHT] = [0.1, 10];

/** The elements marked as the body, but for those that an outer one already covers. */
export function outermost(bodies: readonly Element[], isLeftOut: Matcher): Element[] {
  const all = new Set(bodies);
  return bodies.filter((body) => {
    const outer = closest(body.parent, (element) => all.has(element) || isLeftOut(element));
    return !outer || isLeftOut(outer);
  });
}

/** Rewrites `index-attrs` and `title` as the ordinary text and headings that they stand for. */
export function spellOut(marked: readonly Element[], isLeftOut: Matcher): void {
  for (const element of marked) {
    const names = markValues(element, "index-attrs").flatMap((list) => list.toLowerCase().split(","));
    const values = [...new Set(names.map((name) => name.trim()))].flatMap((name) =>
      Object.hasOwn(element.attribs, name) ? element.attribs[name]! : [],
    );
    if (values.length > 0) prependChild(element, new Text(` ${values.join(" ")} `));
  }
  for (const element of marked) {
    const title = markValues(element, "title").at(-1);
    if (title !== undefined && element.attribs.id && !isLeftOut(element))
      makeSection(element, title, isLeftOut);
  }
}

function makeSection(element: Element, title: string, isLeftOut: Matcher): void {
  const { id } = element.attribs as { id: string };
  const isShown = (inner: Element) => headingLevel(inner) > 0 && !closest(inner, isLeftOut);
  const inner = findOne(isShown, [element]);
  const innerText = inner ? textOf(inner.children, isLeftOut) : "";
  const isLeading = inner && textOf(element.children, isLeftOut).startsWith(innerText);
  const lines = linesOf(element.children, { isSkipped: isLeftOut }).filter(({ text }) => text);
  if (isLeading && [innerText, ""].includes(title)) inner.attribs.id = id;
  else if (!title && !inner && lines.length < 2) element.name = "h6";
  else {
    const level = inner ? Math.max(2, headingLevel(inner) - (isLeading ? 0 : 1)) : 6;
    if (isLeading) inner.name = "div";
    const heading = new Element(`h${level}`, { id });
    prependChild(heading, new Text(title || (lines[0]?.text ?? "")));
    prependChild(element, heading);
  }
}

/** A weight on the whole of the content is the page's boost, and the other weights are relative to it. */
export function weightsOf(
  marked: readonly Element[],
  roots: readonly AnyNode[],
): { boost: number; weights: Map<AnyNode, number> } {
  const given = new Map<AnyNode, number>();
  for (const element of marked) {
    const weight = Number(markValues(element, "weight").at(-1) || Number.NaN);
    if (!Number.isNaN(weight)) given.set(element, Math.min(GREATEST_WEIGHT, Math.max(LEAST_WEIGHT, weight)));
  }
  if (given.size === 0) return { boost: 1, weights: given };

  const length = (nodes: readonly AnyNode[]) => textContent([...nodes]).trim().length;
  const wholeLength = length(roots);
  const contains = (outer: AnyNode, inner: AnyNode) => closest(inner, (element) => element === outer);
  const isRoot = new Set(roots);
  const isWhole = (element: Element) =>
    element.name === "body" ||
    roots.every((root) => contains(element, root)) ||
    (closest(element, (outer) => isRoot.has(outer)) && length([element]) === wholeLength);
  const whole = marked.filter((element) => given.has(element) && isWhole(element));
  const boost = given.get(whole.at(-1)!) ?? 1;
  for (const element of whole) given.delete(element);
  for (const root of roots) {
    const outer = closest(root, (element) => given.has(element));
    if (outer) given.set(root, given.get(outer)!);
  }
  return { boost, weights: new Map(Array.from(given, ([node, weight]) => [node, weight / boost])) };
}
