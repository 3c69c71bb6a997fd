import type { AnyNode, Element, Document as Tree } from "domhandler";
import { outermost } from "./attributes.ts";
import { ASIDE, BOILERPLATE, CONTENT, FRAME, OUTSIDE_MARKED_BODY, UNSEEN } from "./layouts.ts";
import { hasMark, isWhollyIgnored } from "./marks.ts";
import { closest, type Matcher, selector } from "./selectors.ts";
import { headingLevel, textOf } from "./text.ts";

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
  /** Whether the owner has chosen the roots. */
  isExplicit: boolean;
  /** What is part of the frame if most pages have one. */
  isAside?: Matcher;
  /** The text that is not read, for an owner who asks. */
  unread(): { text: string; reason: string }[];
  /** That, and the boilerplate inside the roots. */
  isLeftOut: Matcher;
  /** In a root and not in boilerplate, though perhaps ignored. */
  isInside: Matcher;
  /** Not in the page's frame, though perhaps outside the roots. */
  isBeside: Matcher;
  /** Within the owner's content selector, if there is one. */
  isSelected: Matcher;
  /** Whether a hidden element would be read if it were shown. */
  wouldHold: Matcher;
}

const isNeverContent = selector(BOILERPLATE);
export const isUnseen = selector(UNSEEN);
const isBoilerplate = (element: Element) =>
  isNeverContent(element) || (element.name === "button" && isControl(element));
const isAside = selector(ASIDE);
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
  const isContent = selector(content ?? CONTENT);
  const isSkipped = skip ? selector(skip) : () => false;

  const findContent = (
    tree: Tree,
    elements: readonly Element[],
    marked: readonly Element[],
    hidden: ReadonlySet<Element>,
  ): Content | undefined => {
    const layout = elements.some(isContent) ? isContent : undefined;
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
      isAside: roots === tree.children ? isAside : undefined,
      isExplicit: !!content || bodies.size > 0,
      unread() {
        const holders = new Set<AnyNode | null>();
        for (const root of roots) for (let node = root.parent; node; node = node.parent) holders.add(node);
        const reasonFor = (element: Element) => {
          if (isIgnored(element)) return "ignored or skipped";
          if (hidden.has(element)) return "hidden";
          if (isChrome(element)) return "navigation or a control";
          const isOutside = holders.has(element.parent) && !holders.has(element) && !isRoot.has(element);
          return isOutside ? "outside the content" : undefined;
        };
        return elements.flatMap((element) => {
          const reason = !closest(element.parent, (outer) => !!reasonFor(outer)) && reasonFor(element);
          const text = reason && textOf([element], isUnseen);
          return text ? { text, reason } : [];
        });
      },
      isLeftOut: (element) => isIgnored(element) || isUnshown(element),
      isInside: (element) => isInRoot(element, isUnshown),
      isBeside: (element) =>
        !content &&
        !closest(
          element,
          (each) => isBoilerplate(each) || isFrame(each) || isAside(each) || hidden.has(each),
        ),
      isSelected: (element) => !content || !!closest(element, layout!),
      wouldHold: (element) => isInRoot(element, (each) => isIgnored(each) || isChrome(each)),
    };
  };
  return { isSkipped, findContent };
}

/** A button is a control, unless it is the question of an accordion or all that a heading says. */
function isControl(button: Element): boolean {
  const heading = closest(button, (outer) => headingLevel(outer) > 0);
  if (heading) return !!textOf(heading.children, ({ name }) => name === "button");
  const { "aria-expanded": isExpanded, "aria-haspopup": hasMenu, class: names = "" } = button.attribs;
  return !!hasMenu || !(isExpanded || /accordion|question|collapsible|faq/i.test(names));
}
