import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../../shared/icon.tsx";
import { note } from "../route.ts";
import { readingPane } from "./arrive.ts";

const FACTOR = 1.25;
/** In pixels. */
const WIDTHS = { least: 240, most: 3200 };

/** Changes the width of a PDF's pages, and keeps what is in the middle of the pane there. */
export function Zoom({ pages, width }: { pages: HTMLElement; width: number }) {
  /** What was in the middle of all that could be seen of the pages, as shares of their width and height. */
  const middle = useRef<{ x: number; y: number }>(undefined);
  const boxes = () => [readingPane().getBoundingClientRect(), pages.getBoundingClientRect()] as const;
  const resize = (pdfWidth: number) => {
    const [pane, all] = boxes();
    middle.current = {
      x: ((Math.max(pane.left, all.left) + Math.min(pane.right, all.right)) / 2 - all.x) / all.width,
      y: (pane.y + pane.height / 2 - all.y) / all.height,
    };
    note({ pdfWidth });
  };
  const zoom = (factor: number) =>
    resize(Math.round(Math.min(Math.max(pages.clientWidth * factor, WIDTHS.least), WIDTHS.most)));
  useLayoutEffect(() => {
    if (!middle.current) return;
    const [{ x, y }, [pane, all]] = [middle.current, boxes()];
    middle.current = undefined;
    readingPane().scrollBy(
      all.x + x * all.width - pane.x - pane.width / 2,
      all.y + y * all.height - pane.y - pane.height / 2,
    );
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
