import { note, reporters, step } from "../route.ts";

const SETTLING_MS = 100;

/**
 * Puts a pane where it was left at this step of the history, or else at its start, and keeps its position there:
 * browsers do so only for the window. Returns what stops it.
 */
export function keepScroll(pane: Element, key: "pageScroll" | "resultsScroll"): () => void {
  /** Until something else scrolls the pane, since what it has to show may come late or in parts. */
  let wanted = step.peek()[key];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const restore = () => wanted && pane.scrollTo(wanted);
  const position = () => {
    const { left = 0, top = 0 } = wanted ?? {};
    const offBy = Math.hypot(
      pane.scrollLeft - Math.min(left, pane.scrollWidth - pane.clientWidth),
      pane.scrollTop - Math.min(top, pane.scrollHeight - pane.clientHeight),
    );
    if (offBy > 2) wanted = undefined;
    return wanted ?? { left: pane.scrollLeft, top: pane.scrollTop };
  };
  const report = () => ({ [key]: position() });
  const onScroll = () => {
    position();
    clearTimeout(timer);
    timer = setTimeout(() => note(), SETTLING_MS);
  };

  pane.scrollTo(wanted ?? { left: 0, top: 0 });
  const changes = new MutationObserver(restore);
  changes.observe(pane, { childList: true, subtree: true });
  pane.addEventListener("scroll", onScroll);
  reporters.add(report);
  return () => {
    reporters.delete(report);
    pane.removeEventListener("scroll", onScroll);
    changes.disconnect();
  };
}
