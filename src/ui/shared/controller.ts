/** What the widget, the viewer and the demo share. First of all, driving a search as someone types, without any DOM. */
import type { Results, Site, Stage } from "inkling-search";
import { mergeResults } from "./merge-results.ts";

/** Reranking takes every core, so it waits until typing has paused this long. */
const RERANK_PAUSE_MS = 150;

/** Gives one index's results, stage by stage. */
export type Source = (signal: AbortSignal) => AsyncIterable<Results>;

export interface SearchState {
  /** The latest of every source, as one. */
  results?: Results;
  /** Whether nothing more will follow. */
  isFinal: boolean;
  /** Why a source has stopped. */
  error?: unknown;
  /** Aborts when the search is superseded. */
  signal: AbortSignal;
}

/** Runs one search at a time. A newer one ends the older, whose listener then hears nothing more. */
export class SearchController {
  private current: AbortController | undefined;

  /** Tells the listener of each stage, once every source has answered, and of the end. The next stage waits for it. */
  async search(sources: readonly Source[], listener: (state: SearchState) => unknown): Promise<void> {
    this.abort();
    this.current = new AbortController();
    const { signal } = this.current;
    const latest = new Map<Source, Results>();
    let error: unknown;
    const report = (isFinal: boolean) => {
      const results = mergeResults(sources.flatMap((source) => latest.get(source) ?? []));
      return signal.aborted || listener({ results, isFinal, error, signal });
    };
    const follow = async (source: Source) => {
      for await (const results of source(signal)) {
        if (latest.set(source, results).size === sources.length) await report(false);
        if (results.stage === "model") await pause(RERANK_PAUSE_MS);
      }
    };
    await Promise.all(sources.map((source) => follow(source).catch((cause) => (error ??= cause))));
    await report(true);
  }

  abort(): void {
    this.current?.abort();
  }
}

/** The last stage that a site has, or the last that needs no model. */
export function lastStage({ stages }: Site, usesModels: boolean): Stage {
  return stages.slice(0, usesModels ? undefined : 2).at(-1)!;
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
