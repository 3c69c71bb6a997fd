import type { Stamp } from "./storage/state.ts";

/** Longer than any one write takes, its worker's replacement included. */
const STUCK_MS = 300_000;
const CHECK_MS = 10_000;

/** The writes of one opening of a collection. They take effect in the order of their calls. */
export class WriteQueue {
  /** Resolves once those that have been added so far have ended. */
  ended: Promise<unknown> = Promise.resolve();
  private readonly opening = crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36);
  private count = 0;
  private movedAt = 0;

  add<Value>(write: () => Promise<Value>): Promise<Value> {
    const written = this.ended.then(write);
    this.ended = written.catch(() => {});
    return written;
  }

  /** For each transaction that a write sends. */
  nextStamp(): Stamp {
    this.movedAt = Date.now();
    return [this.opening, ++this.count];
  }

  /** Waits for the writes, unless they stand still, as on a stream that never ends or an IndexedDB that hangs. */
  drain(): Promise<unknown> {
    this.movedAt = Date.now();
    return new Promise((resolve) => {
      const end = () => resolve(clearInterval(timer));
      const timer = setInterval(() => Date.now() - this.movedAt > STUCK_MS && end(), CHECK_MS);
      this.ended.then(end);
    });
  }
}
