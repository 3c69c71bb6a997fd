import { batch, signal } from "@preact/signals";
import { attempt } from "inkling-search/internal";

/** What is shown. It lives in the address's fragment, which no host ever sees. */
export interface Route {
  /** `<set>/<path>`, or `<set>/` for its list of pages. Without it, the library. */
  page?: string;
  /** An anchor in the page. */
  at?: string;
  /** A passage to mark in the page, and the words to mark, with spaces between. */
  text?: string;
  words?: string;
  /** The query, and the set that it is limited to. */
  q?: string;
  in?: string;
}

/** How the reader left a step of the history. Back and a reload bring it back, and a shared link does not. */
export interface Step {
  /** On a narrow screen, whether the results cover the page. */
  showsResults?: boolean;
  /** Whether this step was added for them. Emptying the box and typing again adds no other. */
  isForResults?: boolean;
  /** The hit that was last opened, and whether the query is to be searched as it was typed. */
  chosen?: string;
  verbatim?: boolean;
  /** In pixels. 0 fits the column. */
  pdfWidth?: number;
  pageScroll?: ScrollToOptions;
  resultsScroll?: ScrollToOptions;
}

export const route = signal(parse(location.hash));
export const step = signal(readStep());
/** Counts the steps through history, including one that leads to the same place. */
export const visit = signal(0);
/** Each tells a part of this step that only the screen knows. They are asked whenever the step is stored. */
export const reporters = new Set<() => Step>();

addEventListener("popstate", () => show(parse(location.hash), readStep()));

// A browser would not follow a link to where it is already, and a document's links are older than the search.
addEventListener("click", (event) => {
  const { defaultPrevented, ctrlKey, metaKey, shiftKey, altKey } = event;
  const link = event.composedPath().find((each) => each instanceof HTMLAnchorElement);
  if (!link?.matches("[href^='#']") || defaultPrevented || ctrlKey || metaKey || shiftKey || altKey) return;
  event.preventDefault();
  go(parse(link.hash));
});

/** A link to a place, which keeps the search. */
export function hrefOf(place: Route): string {
  const { q, in: scope } = route.value;
  const entries = Object.entries({ q, in: scope, ...place }).filter(([, value]) => value);
  return `#${String(new URLSearchParams(entries as string[][]))
    .replace(/%2F/g, "/")
    .replace(/%7E/g, "~")}`;
}

/** Leads to a place, and keeps the search with its results as they are. Going where one is already adds no step. */
export function go(place: Route): void {
  note();
  const { isForResults, chosen, verbatim, resultsScroll, pdfWidth } = step.peek();
  const next = { chosen, verbatim, resultsScroll, ...(place.page === route.peek().page && { pdfWidth }) };
  const href = hrefOf(place);
  const isNew = isForResults || href !== hrefOf(route.peek());
  try {
    history[isNew ? "pushState" : "replaceState"](next, "", href);
  } catch {
    // Safari allows only a hundred of those in half a minute.
    location.hash = href;
  }
  show(parse(href), next);
}

/** Changes the search without adding to the history. Its results start afresh. */
export function amend(changes: Pick<Route, "q" | "in">): void {
  route.value = { ...route.peek(), ...changes };
  note({ chosen: undefined, verbatim: undefined, resultsScroll: undefined });
}

/** Stores this step of the history, with changes. */
export function note(changes: Step = {}): void {
  step.value = Object.assign({}, step.peek(), ...Array.from(reporters, (report) => report()), changes);
  // If Safari refuses, the next call makes up for it.
  attempt(() => history.replaceState(step.peek(), "", hrefOf(route.peek())));
}

/** Adds a step at the same address, which differs from this one by these changes. */
export function addStep(changes: Step): void {
  note();
  attempt(() => history.pushState(null, ""));
  note(changes);
}

export function splitPage(page: string): [set: string, path: string] {
  const [set = "", ...path] = page.split("/");
  return [set, path.join("/")];
}

function show(place: Route, left: Step): void {
  reporters.clear();
  batch(() => {
    route.value = place;
    step.value = left;
    visit.value++;
  });
}

function parse(fragment: string): Route {
  return Object.fromEntries(new URLSearchParams(fragment.slice(1)));
}

/** An address with a query and no page is a search. */
function readStep(): Step {
  const { page, q } = parse(location.hash);
  return history.state ?? { showsResults: !page && !!q };
}
