import { abortable } from "../../core/util/abortable.ts";

/**
 * Background work of which one run at a time is enough, in all tabs. A call resolves once a run that began after it
 * has ended. Where there are no locks, as on a plain-HTTP page, tabs may repeat each other's work.
 */
export function chore(name: string, work: () => Promise<void>, signal: AbortSignal): () => Promise<void> {
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  const begin = async () => {
    next = undefined;
    signal.throwIfAborted();
    // The lock is let go at an abort even if the work hangs.
    const run = () => abortable(work(), signal);
    await (navigator.locks ? navigator.locks.request(name, { signal }, run) : run());
  };
  return () => {
    next ??= last.then(begin);
    last = next.catch(() => {});
    return next;
  };
}
