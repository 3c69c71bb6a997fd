import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../../shared/icon.tsx";
import { note } from "../route.ts";
import { readingPane } from "./arrive.ts";

const FACTOR = 1.25;
/** In pixels. */
const WIDTHS = { least: 240, most: 3200 };

/** Changes the width of a PDF's pages, and keeps what is in the middle of the pane there. */
export function Zoom({ pages, width }: { pages: HTMLElement; width: number }) {
  const middle = useRef<{ x: number; y: number }>(undefined);
  /** As shares of the pages' width and height. */
  const findMiddle = () => {
    const [pane, all] = [readingPane().getBoundingClientRect(), pages.getBoundingClientRect()];
    return {
      x: (pane.x + pane.width / 2 - all.x) / all.width,
      y: (pane.y + pane.height / 2 - all.y) / all.height,
    };
  };
  const resize = (pdfWidth: number) => {
    middle.current = findMiddle();
    note({ pdfWidth });
  };
  const zoom = (factor: number) =>
    resize(Math.round(Math.min(Math.max(pages.clientWidth * factor, WIDTHS.least), WIDTHS.most)));
  useLayoutEffect(() => {
    const [was, is] = [middle.current, findMiddle()];
    middle.current = undefined;
    if (was) readingPane().scrollBy((was.x - is.x) * pages.clientWidth, (was.y - is.y) * pages.clientHeight);
  });

  return (
    <>
      <button type="button" class="quiet" aria-label="Zoom out" onClick={() => zoom(1 / FACTOR)}>
        <Icon name="minus" />
      </button>
      <button type="button" class="quiet" aria-pressed={width === 0} onClick={() => resize(0)}>
        Fit
      </button>
      <button type="button" class="quiet" aria-label="Zoom in" onClick={() => zoom(FACTOR)}>
        <Icon name="plus" />
      </button>
    </>
  );
}
