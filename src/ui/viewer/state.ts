import { computed } from "@preact/signals";
import { Downloads } from "./storage/downloads.ts";
import { OWN, OWN_TITLE, OwnFiles } from "./storage/own-files.ts";
import { storedSignal } from "./storage/stored-signal.ts";
import { ViewerSearch } from "./viewer-search.ts";

export const VIEWER_TITLE = document.title;

export const downloads = new Downloads();
export const own = new OwnFiles(downloads);
export const viewerSearch = new ViewerSearch(downloads, own);

export const theme = storedSignal<"light" | "dark" | undefined>("theme", undefined);

/** All that can be searched and read now. */
export const scopes = computed((): { id: string; title: string; pageCount: number; home?: string }[] => {
  const pageCount = own.documents.value.length;
  return [...downloads.sets.value, ...(pageCount > 0 ? [{ id: OWN, title: OWN_TITLE, pageCount }] : [])];
});

export function titleOf(setId: string): string {
  return scopes.value.find(({ id }) => id === setId)?.title ?? setId;
}
