/**
 * Shares one load among the callers of a key. A failure is forgotten, so the next call tries again,
 * and past `capacity` keys the least recently used is dropped.
 */
export function memoize<Key, Value>(
  load: (key: Key) => Promise<Value>,
  capacity = Infinity,
): (key: Key) => Promise<Value> {
  const loads = new Map<Key, Promise<Value>>();
  return (key) => {
    let value = loads.get(key);
    if (value) loads.delete(key);
    else {
      value = load(key);
      value.catch(() => loads.delete(key));
    }
    loads.set(key, value);
    if (loads.size > capacity) loads.delete(loads.keys().next().value!);
    return value;
  };
}

/** Runs `load` at the first call, and again only after it has failed. */
export function lazy<Value>(load: () => Promise<Value>): () => Promise<Value> {
  const shared = memoize<void, Value>(load);
  return () => shared();
}

/** Callers share a run that is under way. */
export function shared<Value>(run: () => Promise<Value>): () => Promise<Value> {
  let running: Promise<Value> | undefined;
  return () => {
    running ??= run().finally(() => {
      running = undefined;
    });
    return running;
  };
}
