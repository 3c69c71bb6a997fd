import { attempt } from "inkling-search/internal";
import { adoptStyles } from "../../shared/dom.ts";
import { type Found, findPassage, PageText } from "../../shared/find-passage.ts";
import { reveal } from "../../shared/reveal.ts";
import css from "./passage.css?inline";
import { isHere, type Passage } from "./passage.ts";
import { isShown, unhide } from "./unhide.ts";

/** A router brings the page late, tabs start working late, and hydration may replace the text. */
const PAUSES_MS = [0, 50, 150, 300, 500, 1000, 2000];
/** After one of these, where the page is scrolled to is the visitor's business. */
const VISITOR_EVENTS = ["wheel", "pointerdown", "keydown", "popstate"];
const HIGHLIGHTS = { passage: "inkling-passage", marks: "inkling-match" } as const;

let sheet: CSSStyleSheet | undefined;
let latest: Passage | undefined;

/** Reveals a passage of this page, scrolls to it and marks it, without adding to the page's elements. */
export async function markPassage(passage: Passage): Promise<void> {
  latest = passage;
  let shown: Range | undefined;
  const visitor = new AbortController();
  for (const type of VISITOR_EVENTS)
    addEventListener(type, () => shown && visitor.abort(), {
      signal: visitor.signal,
      capture: true,
      passive: true,
    });
  for (const pauseMs of PAUSES_MS) {
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    if (latest !== passage) break;
    if (!isHere(passage)) continue;
    if (shown?.collapsed !== false) shown = show(passage);
    // Again each time, since a smooth scroll to the anchor or a late picture may have taken it away.
    if (shown && !visitor.signal.aborted) reveal(shown);
  }
  visitor.abort();
}

/** Returns what the visitor should see first, if the page has it and shows it. */
function show(passage: Passage): Range | undefined {
  const found = find(passage);
  if (!found) return undefined;
  const focus = found.marks[0] ?? found.passage[0]!;
  const holder = focus.startContainer.parentElement!;
  unhide(holder);
  if (CSS.highlights) paint(found);
  // Before Safari 17.2 and Firefox 140, only a selection marks text without adding to the page.
  else
    getSelection()?.setBaseAndExtent(
      focus.startContainer,
      focus.startOffset,
      focus.endContainer,
      focus.endOffset,
    );
  return isShown(holder) ? focus : undefined;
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
