/** Lets background work wait while anything urgent is going on. */
export class PriorityGate {
  private readonly urgent = new Set<Promise<unknown>>();

  track<Value>(work: Promise<Value>): Promise<Value> {
    const ended: Promise<unknown> = work.catch(() => {}).then(() => this.urgent.delete(ended));
    this.urgent.add(ended);
    return work;
  }

  /** Waits only for what has already begun, so that a stream of queries cannot starve the caller. */
  async wait(): Promise<void> {
    await Promise.all(this.urgent);
  }
}
