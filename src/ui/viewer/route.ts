import { signal } from "@preact/signals";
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

export const route = signal(read());
/** Counts the steps through history, including one that leads to the same place. */
export const visit = signal(0);

addEventListener("popstate", () => {
  route.value = read();
  visit.value++;
});

/** A link to a place, which keeps the search. */
export function hrefOf(place: Route): string {
  const { q, in: scope } = route.value;
  const entries = Object.entries({ q, in: scope, ...place }).filter(([, value]) => value);
  return `#${String(new URLSearchParams(entries as string[][]))
    .replace(/%2F/g, "/")
    .replace(/%7E/g, "~")}`;
}

export function go(place: Route): void {
  location.hash = hrefOf(place);
}

/** Changes the search without adding to the history. */
export function amend(changes: Pick<Route, "q" | "in">): void {
  route.value = { ...route.value, ...changes };
  // Safari limits how often this may be called, and the next call makes up for it.
  attempt(() => history.replaceState(history.state, "", hrefOf(route.value)));
}

export function splitPage(page: string): [set: string, path: string] {
  const [set = "", ...path] = page.split("/");
  return [set, path.join("/")];
}

function read(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}
