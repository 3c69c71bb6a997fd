import { lineage } from "./dom.ts";

/**
 * Where a word comes to rest, as shares of its pane's height. The first usually leaves its heading in sight, and the
 * others clear a tall header. It is also the last, for when something covers them all.
 */
const RESTING_PLACES = [0.3, 0.55, 0.8, 0.3];
/** Lower in the window than this, a word is easily missed. */
const LOWEST = 0.85;

/**
 * Scrolls the window and every pane around a range, sideways too, until its first line can be seen and nothing
 * sticky covers it. Moves nothing if that is so already.
 */
export function reveal(range: Range): void {
  const { startContainer } = range;
  const holder = startContainer instanceof Element ? startContainer : startContainer.parentElement!;
  const line = () => [...range.getClientRects()].find(({ width }) => width > 0);
  if (!line()) return;
  for (const share of RESTING_PLACES) {
    if (isInSight(line()!, holder)) return;
    // Only this pans a phone's screen across a page that a wide table has stretched.
    if (!isWithin(line()!, windowBox())) holder.scrollIntoView({ block: "nearest", behavior: "instant" });
    for (const pane of lineage(holder).filter(isPane))
      pane.scrollBy(distance(line()!, pane.getBoundingClientRect(), share));
    scrollBy(distance(line()!, windowBox(), share));
  }
}

function isInSight(line: DOMRect, holder: Element): boolean {
  const view = windowBox();
  if (!isWithin(line, view) || line.bottom > view.top + LOWEST * view.height) return false;
  const inset = Math.min(line.width, line.height) / 4;
  const isBare = (x: number, y: number) => {
    const stack = (holder.getRootNode() as Document | ShadowRoot).elementsFromPoint(x, y);
    // Where a pane has clipped the holder, it is not among them.
    const depth = stack.indexOf(holder);
    const floats = (each: Element) =>
      !lineage(holder).includes(each) && /fixed|sticky/.test(getComputedStyle(each).position);
    return depth >= 0 && !stack.slice(0, depth).flatMap(lineage).some(floats);
  };
  return isBare(line.left + inset, line.top + inset) && isBare(line.right - inset, line.bottom - inset);
}

function distance(line: DOMRect, box: DOMRect, share: number): ScrollToOptions {
  const margin = Math.max(0, box.width - line.width) / 2;
  return {
    top: line.top - box.top - share * box.height,
    left: isWithin(line, box) ? 0 : line.left - box.left - margin,
    behavior: "instant",
  };
}

/** From side to side. */
function isWithin(line: DOMRect, box: DOMRect): boolean {
  return line.left >= box.left && line.right <= box.right;
}

function isPane(element: Element): boolean {
  return element !== document.scrollingElement && /auto|scroll/.test(getComputedStyle(element).overflow);
}

function windowBox(): DOMRect {
  const { offsetLeft, offsetTop, width, height } = visualViewport!;
  return new DOMRect(offsetLeft, offsetTop, width, height);
}
