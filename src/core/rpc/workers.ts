/** Calls into a browser's workers and Node's threads, which fail cleanly and are restarted by a `Supervisor`. */
import { type Endpoint, expose, type Remote, wrap } from "comlink";
import { InklingError } from "../errors.ts";
import { carryErrors } from "./errors.ts";

/** A browser worker or a Node thread, as far as we need one. */
export interface Thread {
  endpoint: Endpoint;
  onFailure(listener: (cause: Error) => void): void;
  terminate(): void;
  /** How much longer than a heartbeat its script may take to arrive. */
  loadMs?: number;
}

/** Unlike a bare Comlink call, this rejects when the worker dies or is closed. */
export type Call<Api> = <Value>(run: (api: Remote<Api>) => Promise<Value>) => Promise<Value>;

/** Workers that end together: when one of them fails, or when they are closed. */
export class WorkerGroup {
  /** Why they have ended. */
  reason: unknown;
  private readonly threads: Thread[] = [];
  private readonly pending = new Set<(reason: unknown) => void>();

  /**
   * A browser tells nobody when it ends a worker, or when one hangs. With `heartbeatMs`, a worker that has calls to
   * answer is pinged that often, and has failed if it has not answered by the next time. It may ask for longer, with
   * `announceSilence`.
   */
  connect<Api>(thread: Thread, heartbeatMs?: number): Call<Api> {
    carryErrors();
    const api = wrap<Api>(thread.endpoint);
    const fail = (cause: Error) =>
      this.close(new InklingError("worker-failed", `A worker stopped: ${cause.message}`, { cause }));
    this.threads.push(thread);
    thread.onFailure(fail);
    if (this.reason) thread.terminate();

    let calls = 0;
    let heartbeat: ReturnType<typeof setInterval> | undefined;
    let excusedMs = thread.loadMs ?? 0;
    thread.endpoint.addEventListener("message", (event: object) => {
      excusedMs = (event as { data?: { silentMs?: number } }).data?.silentMs ?? 0;
    });
    const startHeartbeat = (heartbeatMs: number) => {
      let hasAnswered = true;
      return setInterval(async () => {
        if (!hasAnswered) {
          excusedMs -= heartbeatMs;
          return excusedMs < 0 && fail(new Error("it does not answer."));
        }
        hasAnswered = false;
        // Comlink answers for any property.
        await Reflect.get(api as object, "ping");
        hasAnswered = true;
      }, heartbeatMs);
    };
    return (run) =>
      new Promise((resolve, reject) => {
        if (this.reason) throw this.reason;
        const answer = run(api);
        if (heartbeatMs && calls++ === 0) heartbeat = startHeartbeat(heartbeatMs);
        const end = () => this.pending.delete(abort) && --calls === 0 && clearInterval(heartbeat);
        const abort = (reason: unknown) => {
          end();
          reject(reason);
        };
        this.pending.add(abort);
        answer.finally(end).then(resolve, reject);
      });
  }

  close(reason: unknown = closedError()): void {
    if (this.reason) return;
    this.reason = reason;
    for (const thread of this.threads) thread.terminate();
    for (const abort of this.pending) abort(reason);
  }
}

export function closedError(): InklingError {
  return new InklingError("closed", "This search has been closed.");
}

/** The worker's side of `connect`. */
export function serve(api: object, endpoint?: Endpoint): void {
  carryErrors();
  expose(api, endpoint);
}

/** In a worker, just before work that may keep it from answering for this long. */
export function announceSilence(silentMs: number): void {
  (globalThis as unknown as Endpoint).postMessage({ silentMs });
}
