import { useEffect, useState } from "preact/hooks";
import { hrefOf } from "../route.ts";
import { readingPane, TOP_MARGIN } from "./arrive.ts";
import type { DocumentView } from "./view.ts";

/** From this width on, the outline has a column of its own. The same as in viewer.css. */
const ROOMY = matchMedia("(width >= 75rem)");

/** A page's table of contents, which shows where the reader is. */
export function Outline({ page, entries }: { page: string; entries: DocumentView["outline"] }) {
  const [current, setCurrent] = useState(-1);
  const [isOpen, setOpen] = useState(ROOMY.matches);
  useEffect(() => {
    const pane = readingPane();
    const leaving = new AbortController();
    const follow = () => {
      const line = pane.getBoundingClientRect().top + 2 * TOP_MARGIN;
      setCurrent(entries.findLastIndex(({ element }) => element.getBoundingClientRect().top < line));
    };
    follow();
    pane.addEventListener("scroll", follow, { signal: leaving.signal });
    ROOMY.addEventListener("change", () => setOpen(ROOMY.matches), { signal: leaving.signal });
    return () => leaving.abort();
  }, [entries]);

  return (
    <details class="outline" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="label">On this page</summary>
      <nav aria-label="On this page">
        {entries.map(({ title, anchor, depth }, at) => (
          <a
            key={at}
            class={depth > 0 ? "inner" : ""}
            href={hrefOf({ page, at: anchor })}
            aria-current={at === current ? "location" : undefined}
          >
            {title}
          </a>
        ))}
      </nav>
    </details>
  );
}
