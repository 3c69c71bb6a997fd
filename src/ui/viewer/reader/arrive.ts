import { reveal } from "../../shared/reveal.ts";
import { step } from "../route.ts";
import { keepScroll } from "./scroll.ts";

/** Clears the bar at the top of the pane. */
export const TOP_MARGIN = 64;
const BLOCKS = "h1, h2, h3, h4, p, li, dt, pre, tr, .pdf-page";

/** What scrolls the page, the library or a list of pages. */
export function readingPane(): HTMLElement {
  return document.querySelector("main")!;
}

/**
 * Puts the reader where they left this step of the history, or else at the target, or at the top. The keyboard goes
 * on from there, unless it has been taken elsewhere. Returns what stops keeping the position.
 */
export function arrive(content?: ParentNode, target?: Range | Element): () => void {
  const pane = readingPane();
  const left = step.peek().pageScroll;
  const stop = keepScroll(pane, "pageScroll");
  const depthOf = (element: Element) =>
    element.getBoundingClientRect().top - pane.getBoundingClientRect().top;

  let start = target instanceof Range ? target.startContainer.parentElement : target;
  if (left) {
    const blocks = left.top && content ? [...content.querySelectorAll(BLOCKS)] : [];
    const isInSight = (block: Element) =>
      depthOf(block) >= TOP_MARGIN - 1 && depthOf(block) < pane.clientHeight;
    start = start && isInSight(start) ? start : blocks.findLast((block) => depthOf(block) <= TOP_MARGIN + 1);
  } else if (target instanceof Range) reveal(target);
  else if (target) pane.scrollTop += depthOf(target) - TOP_MARGIN;
  if (start instanceof HTMLElement && document.activeElement === pane) focusOn(start);
  return stop;
}

function focusOn(element: HTMLElement): void {
  if (!element.matches("a[href], summary, [tabindex]")) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}
