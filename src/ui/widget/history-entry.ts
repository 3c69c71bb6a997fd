/** A search as it is kept in the page's entry of the history, for Back to find when the page has to be loaded again. */
import { attempt } from "inkling-search/internal";

/** Where the visitor is in a list. */
export interface Place {
  /** Of the rows, from the top. */
  keys: string[];
  /** The build whose rows they are. Without it, their order is not to be kept. */
  build?: string;
  /** The first row in sight, and how far down it is, in pixels. */
  at: number;
  top: number;
  /** The address of the chosen option. */
  chosen?: string;
}

export interface KeptSearch {
  text: string;
  /** Those of the menus, as in an address. */
  choices: string;
  isVerbatim: boolean;
  place: Place;
}

/** By mode, since a results page may have a dialog in its header too. */
export function keptSearch(mode: string): KeptSearch | undefined {
  return history.state?.inkling?.[mode];
}

/** Leaves what a router keeps there as it is. */
export function keepSearch(mode: string, search: KeptSearch | undefined): void {
  const state = history.state ?? {};
  if (Object.getPrototypeOf(state) !== Object.prototype || (!search && !keptSearch(mode))) return;
  // Safari throws if this is done too often.
  attempt(() => history.replaceState({ ...state, inkling: { ...state.inkling, [mode]: search } }, ""));
}
