import { attempt } from "inkling-search/internal";
import { adoptStyles } from "../../shared/dom.ts";
import { type Found, findPassage, PageText } from "../../shared/find-passage.ts";
import css from "./passage.css?inline";
import { isHere, type Passage } from "./passage.ts";
import { isShown, unhide } from "./unhide.ts";

/** A router brings the page late, tabs start working late, and hydration may replace the text. */
const PAUSES_MS = [0, 50, 150, 300, 500, 1000, 2000];
const HIGHLIGHTS = { passage: "inkling-passage", marks: "inkling-match" } as const;

let sheet: CSSStyleSheet | undefined;
let latest: Passage | undefined;

/** Reveals a passage of this page, scrolls to it and marks it, without adding to the page's elements. */
export async function markPassage(passage: Passage): Promise<void> {
  latest = passage;
  let shown: Range | undefined;
  for (const pauseMs of PAUSES_MS) {
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    if (latest !== passage) return;
    if (!isHere(passage) || shown?.collapsed === false) continue;
    const found = find(passage);
    if (!found) continue;
    const focus = found.marks[0] ?? found.passage[0]!;
    const holder = focus.startContainer.parentElement!;
    paint(found);
    unhide(holder);
    if (!isShown(holder)) continue;
    scrollTo(focus, holder);
    shown = focus;
  }
}

function find(passage: Passage): Found | undefined {
  const id = attempt(() => decodeURIComponent(new URL(passage.url).hash.slice(1)));
  const page = new PageText(
    document.body,
    id ? (document.getElementById(id) ?? document.getElementsByName(id)[0]) : null,
  );
  // A section may be only a heading.
  return passage.excerpt
    ? findPassage(page, passage)
    : page.anchorText && { passage: [page.anchorText], marks: [] };
}

function paint(found: Found): void {
  // Older browsers have no highlights, and still scroll.
  if (!CSS.highlights) return;
  if (!sheet) {
    sheet = adoptStyles(document, css);
    addEventListener("keydown", ({ key }) => key === "Escape" && unmark());
  }
  for (const [kind, name] of Object.entries(HIGHLIGHTS))
    CSS.highlights.set(name, new Highlight(...found[kind as keyof Found]));
}

function unmark(): void {
  latest = undefined;
  for (const name of Object.values(HIGHLIGHTS)) CSS.highlights.delete(name);
}

/** Leaves the section's heading at the top if the passage can be seen beneath it. */
function scrollTo(range: Range, holder: Element): void {
  const isInView = () => {
    const { top, bottom } = range.getBoundingClientRect();
    return top >= 0 && bottom <= 0.85 * innerHeight;
  };
  if (isInView()) return;
  holder.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  // The element may be taller than the window.
  if (!isInView())
    scrollBy({ top: range.getBoundingClientRect().top - innerHeight / 2, behavior: "instant" });
}
