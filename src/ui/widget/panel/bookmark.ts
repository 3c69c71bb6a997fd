import type { Box } from "../box/box.ts";
import { type KeptSearch, keepSearch, keptSearch } from "../history-entry.ts";

const SETTLING_MS = 150;

/** Decides when a search is kept for Back, and whether a kept one is the one at hand. */
export class Bookmark {
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly box: Box,
    /** The search on the screen, if it has its rows. */
    private readonly current: () => KeptSearch | undefined,
  ) {
    if (box.mode !== "page") return;
    // A results page is left by any of its links, and by the address bar.
    const keepSoon = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => box.signal.aborted || this.keep(), SETTLING_MS);
    };
    addEventListener("scroll", keepSoon, { signal: box.signal, capture: true, passive: true });
  }

  read(): KeptSearch | undefined {
    const kept = keptSearch(this.box.mode);
    return kept?.text === this.box.input.value ? kept : undefined;
  }

  keep(): void {
    const { mode, host } = this.box;
    const search = this.current();
    // A results page has its query in the history anyway.
    if (search && (mode === "page" || host.getAttribute("recent") !== "off")) keepSearch(mode, search);
  }

  drop(): void {
    keepSearch(this.box.mode, undefined);
  }
}
