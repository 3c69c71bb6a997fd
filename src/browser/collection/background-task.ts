import { abortable } from "../../core/util/abortable.ts";
import { withLock } from "../storage/lock.ts";

/**
 * Background work of which one run at a time is enough, in all tabs. A call resolves once a run that began after it
 * has ended.
 */
export function backgroundTask(
  name: string,
  work: () => Promise<void>,
  signal: AbortSignal,
): () => Promise<void> {
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  const begin = async () => {
    next = undefined;
    signal.throwIfAborted();
    // The lock is let go at an abort even if the work hangs.
    await withLock(name, () => abortable(work(), signal), signal);
  };
  return () => {
    next ??= last.then(begin);
    last = next.catch(() => {});
    return next;
  };
}
