import type { Results } from "inkling-search";
import { emit } from "../events.ts";

const PAUSE_MS = 1000;

/** Tells analytics of what a visitor meant to search for, and not of each letter on the way. */
export class QueryReport {
  private pending: Results | undefined;
  private reported: string | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly host: Element) {}

  expect(results: Results | undefined): void {
    clearTimeout(this.timer);
    this.pending = results;
    if (results) this.timer = setTimeout(() => this.flush(), PAUSE_MS);
  }

  flush(): void {
    if (!this.pending || this.pending.query === this.reported) return;
    this.reported = this.pending.query;
    emit(this.host, "query", this.pending);
  }
}
