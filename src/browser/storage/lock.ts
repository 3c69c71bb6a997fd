/** Runs `work` in one tab at a time. A plain-HTTP page has no locks, so there tabs may overlap. */
export async function withLock<Value>(
  name: string,
  work: () => Promise<Value>,
  signal?: AbortSignal,
): Promise<Value> {
  return navigator.locks ? navigator.locks.request(name, { signal }, work) : work();
}
