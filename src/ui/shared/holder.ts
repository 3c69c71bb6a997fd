/** Holds a site or the like, which is opened when it is needed: at first, after a failure or a `close`, and for a new key. */
export class Holder<Opened extends { close(): Promise<void> }> {
  private held: { key: unknown; opening: Promise<Opened> } | undefined;

  constructor(private readonly start: () => Promise<Opened>) {}

  open(key?: unknown): Promise<Opened> {
    if (this.held && this.held.key === key) return this.held.opening;
    this.close();
    const opening = this.start();
    this.held = { key, opening };
    opening.catch(() => this.held?.opening === opening && this.close());
    return opening;
  }

  close(): void {
    this.held?.opening.then((opened) => opened.close()).catch(() => {});
    this.held = undefined;
  }
}
