/** How the indexer tells what it is doing. */
export interface Reporter {
  note(message: string): void;
  /** Starts a step that takes a while. */
  progress(label: string, total: number): { advance(amount: number): void; end(): void };
  /** Stops downloading and embedding. What they have done is kept in the cache. */
  signal?: AbortSignal;
}
