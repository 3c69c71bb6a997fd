import { type Endpoint, expose, type Remote, transferHandlers, wrap } from "comlink";
import { codeOf, type ErrorCode, InklingError, messageOf } from "../errors.ts";
import { abortable } from "../util/abortable.ts";

/** A browser worker or a Node thread, as far as we need one. */
export interface Thread {
  endpoint: Endpoint;
  onFailure(listener: (cause: string) => void): void;
  terminate(): void;
}

export interface Connection<Api> {
  /** Unlike a bare Comlink call, this rejects when the worker dies or is closed. */
  call<Value>(run: (api: Remote<Api>) => Promise<Value>): Promise<Value>;
  readonly alive: boolean;
  close(): void;
}

/**
 * A browser tells nobody when it ends a worker, or when one hangs. With `pulseMs`, a worker that has calls to answer
 * is asked for a sign of life that often, and has failed if it has given none by the next time.
 */
export function connect<Api>(thread: Thread, { pulseMs }: { pulseMs?: number } = {}): Connection<Api> {
  keepErrorCodes();
  const api = wrap<Api>(thread.endpoint);
  // A signal for each call: Node warns about more than ten listeners on one.
  const calls = new Set<AbortController>();
  let ended: InklingError | undefined;
  const end = (error: InklingError) => {
    ended ??= error;
    thread.terminate();
    for (const call of calls) call.abort(ended);
  };
  const fail = (cause: string) => end(new InklingError("worker-failed", `A worker stopped: ${cause}`));
  thread.onFailure(fail);

  let pulse: ReturnType<typeof setInterval> | undefined;
  const startPulse = () => {
    let hasAnswered = true;
    return setInterval(async () => {
      if (!hasAnswered) return fail("it does not answer.");
      hasAnswered = false;
      // Comlink answers for any property.
      await Reflect.get(api as object, "pulse");
      hasAnswered = true;
    }, pulseMs);
  };
  return {
    async call(run) {
      if (ended) throw ended;
      const call = new AbortController();
      if (pulseMs && calls.size === 0) pulse = startPulse();
      calls.add(call);
      try {
        return await abortable(run(api), call.signal);
      } finally {
        calls.delete(call);
        if (calls.size === 0) clearInterval(pulse);
      }
    },
    get alive() {
      return !ended;
    },
    close: () => end(new InklingError("closed", "This search has been closed.")),
  };
}

/** The worker's side of `connect`. */
export function serve(api: object, endpoint?: Endpoint): void {
  keepErrorCodes();
  expose(api, endpoint);
}

/** Comlink's own handler keeps an error's message and drops its code. */
function keepErrorCodes(): void {
  transferHandlers.set("throw", {
    canHandle: transferHandlers.get("throw")!.canHandle as (value: unknown) => value is { value: unknown },
    serialize: ({ value }: { value: unknown }) => [[codeOf(value), messageOf(value)], []],
    deserialize([code, message]: [ErrorCode, string]) {
      throw new InklingError(code, message);
    },
  });
}
