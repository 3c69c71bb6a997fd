import { type Endpoint, expose, type Remote, transferHandlers, wrap } from "comlink";
import { codeOf, type ErrorCode, InklingError, messageOf } from "../errors.ts";
import { abortable } from "./abortable.ts";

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

export function connect<Api>(thread: Thread): Connection<Api> {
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
  thread.onFailure((cause) => end(new InklingError("worker-failed", `A worker stopped: ${cause}`)));
  return {
    async call(run) {
      if (ended) throw ended;
      const call = new AbortController();
      calls.add(call);
      return abortable(run(api), call.signal).finally(() => calls.delete(call));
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
