import { computed, signal } from "@preact/signals";
import { Shelf } from "./storage/downloads.ts";
import { OWN, OWN_TITLE, OwnFiles } from "./storage/own-files.ts";
import { note } from "./storage/stored-signal.ts";
import { Finder } from "./viewer-search.ts";

export const VIEWER_TITLE = document.title;

export const shelf = new Shelf();
export const own = new OwnFiles(shelf);
export const finder = new Finder(shelf, own);

export const theme = note<"light" | "dark" | undefined>("theme", undefined);
/** The pages last read, newest first. */
export const recent = note<{ page: string; title: string }[]>("recent", []);
/** On a narrow screen, whether the results cover the page. */
export const isSearching = signal(false);

/** All that can be searched and read now. */
export const scopes = computed((): { id: string; title: string; pageCount: number; home?: string }[] => {
  const pageCount = own.documents.value.length;
  return [...shelf.sets.value, ...(pageCount > 0 ? [{ id: OWN, title: OWN_TITLE, pageCount }] : [])];
});

export function titleOf(setId: string): string {
  return scopes.value.find(({ id }) => id === setId)?.title ?? setId;
}
