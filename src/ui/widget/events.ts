import type { Hit, HitSection, Results } from "inkling-search";

/** The `detail` of each event that the element fires, by its name after `inkling-`. */
export interface WidgetEvents {
  open: null;
  close: null;
  /** Each stage of each keystroke. */
  results: Results;
  /** Once for a query that the visitor has paused on or acted on. */
  query: Results;
  select: { url: string; hit: Hit; section: HitSection; query: string; position: number; newTab: boolean };
  error: unknown;
}

/** Returns false if a listener has cancelled it. */
export function emit<Name extends keyof WidgetEvents>(
  host: Element,
  name: Name,
  detail: WidgetEvents[Name],
): boolean {
  const init = { detail, bubbles: true, composed: true, cancelable: name === "select" };
  return host.dispatchEvent(new CustomEvent(`inkling-${name}`, init));
}

/** The cause is for the site's owner. Visitors are told only that search has failed. */
export function emitError(host: Element, error: unknown): void {
  console.error(error);
  emit(host, "error", error);
}
