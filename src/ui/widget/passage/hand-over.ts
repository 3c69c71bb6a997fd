/** Carries a followed hit's passage to its page. It goes through storage, so that the address stays clean. */

import { attempt, stored } from "inkling-search/internal";
import { isHere, type Passage } from "./passage.ts";

/** Long enough for a slow page, and too short to mark a later visit. */
const LIFETIME_MS = 30_000;
const note = stored("passage");

/** For a new page in this tab or another, and for a router or an anchor that keeps this one. */
export function handOver({ url, excerpt, marks }: Passage): void {
  const passage = { url, excerpt, marks };
  note.write(JSON.stringify({ passage, time: Date.now() }));
  mark(passage);
}

export function markIfFollowed(): void {
  attempt(() => {
    const { passage, time } = JSON.parse(note.read()!) as { passage: Passage; time: number };
    const isStale = Date.now() - time > LIFETIME_MS;
    if (isStale || isHere(passage)) note.write("");
    if (!isStale && isHere(passage)) mark(passage);
  });
}

function mark(passage: Passage): void {
  // The link has led to the right section even if this fails.
  import("./widget-passage.ts").then(({ markPassage }) => markPassage(passage)).catch(() => {});
}
