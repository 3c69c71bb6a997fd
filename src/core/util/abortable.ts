/** Rejects as soon as the signal aborts, without waiting for `work`. */
export function abortable<Value>(work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    work.then(resolve, reject).finally(follow(signal, { abort: reject }));
  });
}

/** Passes the signal's abort on, until the function that it returns is called. Older browsers lack `AbortSignal.any`. */
export function follow(
  signal: AbortSignal | undefined,
  follower: Pick<AbortController, "abort">,
): () => void {
  const abort = () => follower.abort(signal!.reason);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  return () => signal?.removeEventListener("abort", abort);
}
