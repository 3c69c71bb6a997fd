import { type AnyNode, type Element, isTag, type Document as Tree } from "domhandler";
import { badInput } from "../../errors.ts";
import { isMarked, isWhollyIgnored } from "./marks.ts";
import type { Matcher } from "./selectors.ts";

const TRAIL_NAME = /breadcrumb|^md-path$/i;
/** All of the text inside each of these is read, so their nesting multiplies the time that a page takes. */
const [MAX_MARK_NESTING, MAX_TRAILS] = [32, 32];

/** The elements that say something about a page, each list in the page's order. */
export interface Landmarks {
  /** Those with an owner's attributes. */
  marked: Element[];
  /** Every `<h1>` and `<img>`. */
  headlinesAndImages: Element[];
  /** Those that may hold breadcrumbs. */
  trails: Element[];
  /** Links that name their relation to the page, `<base>` and `<meta>`. */
  declarations: Element[];
}

/** Finds them all in one pass, where a selector for each would cost a pass each. What is wholly ignored is not entered. */
export function landmarksOf(tree: Tree, isSkipped: Matcher): Landmarks {
  const found: Landmarks = { marked: [], headlinesAndImages: [], trails: [], declarations: [] };
  const visitAll = (nodes: readonly AnyNode[], outerMarks: number) => {
    for (const node of nodes) {
      if (!isTag(node) || node.name === "template" || isSkipped(node)) continue;
      let marks = outerMarks;
      if (isMarked(node)) {
        if (isWhollyIgnored(node)) continue;
        if (++marks > MAX_MARK_NESTING)
          throw badInput(
            `Its elements with indexing attributes nest more than ${MAX_MARK_NESTING} deep. One may not be closed.`,
          );
        found.marked.push(node);
      }
      const { name, attribs } = node;
      if (name === "h1" || name === "img") found.headlinesAndImages.push(node);
      else if (name === "base" || name === "meta" || attribs.rel || attribs.accesskey)
        found.declarations.push(node);
      else if (mayHoldTrail(node) && found.trails.length < MAX_TRAILS) found.trails.push(node);
      visitAll(node.children, marks);
    }
  };
  visitAll(tree.children, 0);
  return found;
}

function mayHoldTrail({ name, attribs }: Element): boolean {
  if (name === "script") return attribs.type === "application/ld+json";
  if (name !== "nav" && name !== "ol" && name !== "ul" && name !== "div" && name !== "p") return false;
  // Sphinx's own themes name only the items.
  if (attribs.class === "related") return true;
  return [attribs.class, attribs.id, attribs["aria-label"], attribs.itemtype, attribs.typeof].some(
    (value) => value && TRAIL_NAME.test(value),
  );
}
