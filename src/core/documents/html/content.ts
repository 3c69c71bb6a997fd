import type { AnyNode, Element, Document as Tree } from "domhandler";
import { hasMark, isWhollyIgnored, outermost } from "./attributes.ts";
import { BOILERPLATE, CONTENT, FRAME, OUTSIDE_MARKED_BODY } from "./layouts.ts";
import { closest, type Matcher, selector } from "./selectors.ts";

export interface ContentOptions {
  /** Index only the elements that match this selector, and only the pages that have one. */
  content?: string;
  /** Leave out the elements that match this selector. */
  skip?: string;
}

/** Which parts of a page are its text. */
export interface Content {
  roots: AnyNode[];
  /** What the owner has excluded. */
  isIgnored: Matcher;
  /** That, and the boilerplate inside the roots. */
  isLeftOut: Matcher;
  /** In a root and not in boilerplate, though perhaps ignored. */
  isInside: Matcher;
  /** Outside an owner's marked body, and not in the page's frame either. */
  isBeside: Matcher;
  /** Within the owner's content selector, if there is one. */
  isSelected: Matcher;
  /** Whether a hidden element would be read if it were shown. */
  wouldHold: Matcher;
}

const isBoilerplate = selector(BOILERPLATE);
const isFrame = selector(FRAME);
const isOutsideBody = selector(OUTSIDE_MARKED_BODY);

/** `findContent` gives nothing for a page that the content selector does not match. */
export function contentFinder({ content, skip }: ContentOptions): {
  isSkipped: Matcher;
  findContent(
    tree: Tree,
    elements: readonly Element[],
    marked: readonly Element[],
    hidden: ReadonlySet<Element>,
  ): Content | undefined;
} {
  const layouts = (content ? [content] : CONTENT).map(selector);
  const isSkipped = skip ? selector(skip) : () => false;

  const findContent = (
    tree: Tree,
    elements: readonly Element[],
    marked: readonly Element[],
    hidden: ReadonlySet<Element>,
  ): Content | undefined => {
    const layout = layouts.find((matches) => elements.some(matches));
    if (content && !layout) return undefined;
    const isIgnored = (element: Element) => isSkipped(element) || hasMark(element, "ignore");
    const bodies = new Set(marked.filter((element) => hasMark(element, "body")));
    const isBody = (element: Element) => bodies.has(element);

    let roots: AnyNode[];
    let isChrome: Matcher;
    if (bodies.size > 0) {
      const isInBoth = (element: Element) =>
        (isBody(element) || layout!(element)) && closest(element, isBody) && closest(element, layout!);
      const chosen = content ? elements.filter(isInBoth) : [...bodies];
      const isChosen = new Set(chosen);
      isChrome = (element) => !isChosen.has(element) && (isBoilerplate(element) || isOutsideBody(element));
      roots = outermost(chosen, (element) => isIgnored(element) || isChrome(element)).filter(
        (root) => !closest(root, (outer) => isSkipped(outer) || isWhollyIgnored(outer)),
      );
    } else if (layout) {
      isChrome = (element) => !layout(element) && isBoilerplate(element);
      const isBarred = (outer: Element) => isIgnored(outer) || hidden.has(outer);
      roots = elements.filter(
        (root) => layout(root) && !closest(root.parent, layout) && !closest(root, isBarred),
      );
    } else {
      isChrome = (element) => isBoilerplate(element) || isFrame(element);
      roots = tree.children;
    }

    const isRoot = new Set(roots);
    const isInRoot = (element: Element, isApart: Matcher) => {
      const outer = closest(element, (each) => isRoot.has(each) || isApart(each));
      return !!outer && !isApart(outer);
    };
    const isUnshown = (element: Element) => isChrome(element) || hidden.has(element);
    return {
      roots,
      isIgnored,
      isLeftOut: (element) => isIgnored(element) || isUnshown(element),
      isInside: (element) => isInRoot(element, isUnshown),
      isBeside: (element) =>
        bodies.size > 0 &&
        !closest(element, (each) => isBoilerplate(each) || isFrame(each) || hidden.has(each)),
      isSelected: (element) => !content || !!closest(element, layout!),
      wouldHold: (element) => isInRoot(element, (each) => isIgnored(each) || isChrome(each)),
    };
  };
  return { isSkipped, findContent };
}
