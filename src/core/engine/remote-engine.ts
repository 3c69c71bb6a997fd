/** The two ends of a call to an engine that may be in a worker. A signal cannot travel there, so a call has a number. */
import { Engine, type EngineCalls } from "./engine.ts";
import type { SearchIndex } from "./search-index.ts";

/** The end that has the indexes, each known by a key. */
export abstract class EngineHost<Key> {
  private readonly running = new Map<number, AbortController>();

  protected abstract indexOf(key: Key): Promise<SearchIndex>;

  async ask(id: number, key: Key, method: keyof Engine, args: unknown[]): Promise<unknown> {
    const { signal } = this.running.set(id, new AbortController()).get(id)!;
    try {
      const engine = new Engine(await this.indexOf(key), signal);
      return await Reflect.apply(engine[method], engine, args);
    } finally {
      this.running.delete(id);
    }
  }

  async cancel(id: number): Promise<void> {
    this.running.get(id)?.abort();
  }
}

/** Runs a function with the host, wherever that is. */
export type HostCall<Key> = (
  run: (host: Pick<EngineHost<Key>, "ask" | "cancel">) => Promise<unknown>,
) => Promise<unknown>;

let lastId = 0;

/** The end that asks. When the signal aborts, the host stops what it is doing for it. */
export function remoteEngine<Key>(call: HostCall<Key>, key: Key, signal?: AbortSignal): EngineCalls {
  const ask = async (method: keyof Engine, args: unknown[]) => {
    signal?.throwIfAborted();
    const id = ++lastId;
    const cancel = () => void call((host) => host.cancel(id)).catch(() => {});
    signal?.addEventListener("abort", cancel);
    return call((host) => host.ask(id, key, method, args)).finally(() =>
      signal?.removeEventListener("abort", cancel),
    );
  };
  return new Proxy({} as EngineCalls, {
    get:
      (_, method: keyof Engine) =>
      (...args: unknown[]) =>
        ask(method, args),
  });
}
