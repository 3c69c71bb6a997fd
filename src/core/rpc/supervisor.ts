import type { Remote } from "comlink";
import { InklingError } from "../errors.ts";
import { type Connection, connect, type Thread } from "./connection.ts";

/** A worker that starts when it is first called, and again after it has died. Calls in flight at its death reject. */
export class RevivedWorker<Api> {
  private current: { connection: Connection<Api>; ready: Promise<unknown> } | undefined;
  private closed = false;

  constructor(
    private readonly start: () => Thread,
    private readonly setUp: (api: Remote<Api>) => Promise<unknown>,
  ) {}

  async call<Value>(run: (api: Remote<Api>) => Promise<Value>): Promise<Value> {
    if (this.closed)
      throw new InklingError("closed", "This collection has been closed. Open it again to use it.");
    if (!this.current?.connection.alive) {
      const connection = connect<Api>(this.start());
      this.current = { connection, ready: connection.call(this.setUp) };
      this.current.ready.catch(connection.close);
    }
    const { connection, ready } = this.current;
    await ready;
    return connection.call(run);
  }

  /** Frees the worker until the next call. */
  rest(): void {
    this.current?.connection.close();
  }

  close(): void {
    this.closed = true;
    this.rest();
  }
}
