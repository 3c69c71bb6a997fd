/** Reranking takes every core, so it waits until typing has paused this long. */
export const RERANK_PAUSE_MS = 150;

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
