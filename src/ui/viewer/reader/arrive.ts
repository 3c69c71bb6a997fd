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
 * Puts the reader where they left this step of the history, or else at the target or the top, `left` pixels from the
 * side. The keyboard goes on from there, unless it has been taken elsewhere. Returns what stops keeping the position.
 */
export function arrive(
  content: ParentNode,
  { target, left = 0 }: { target?: Range | Element; left?: number } = {},
): () => void {
  const pane = readingPane();
  const { pageScroll } = step.peek();
  const stop = keepScroll(pane, "pageScroll");
  const depthOf = (element: Element) =>
    element.getBoundingClientRect().top - pane.getBoundingClientRect().top - TOP_MARGIN;
  const isInSight = (element: Element) =>
    depthOf(element) > -1 && depthOf(element) < pane.clientHeight - TOP_MARGIN;

  let start = target instanceof Range ? target.startContainer.parentElement : target;
  if (!pageScroll) {
    pane.scrollLeft = left;
    if (target instanceof Range) reveal(target);
    else if (target) pane.scrollTop += depthOf(target);
  } else if (!start || !isInSight(start))
    start = [...content.querySelectorAll(BLOCKS)].findLast(
      (block) => block.clientHeight > 0 && depthOf(block) < 1,
    );
  // The body has it once a page has been replaced by a newer version.
  if (document.activeElement!.matches("main, body")) focusOn(start instanceof HTMLElement ? start : pane);
  return stop;
}

function focusOn(element: HTMLElement): void {
  if (!element.matches("a[href], summary, [tabindex]")) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}
