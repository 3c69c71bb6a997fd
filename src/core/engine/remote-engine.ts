import type { EngineCalls } from "./engine.ts";

/** Stands in for an engine that is somewhere else, such as in a worker. */
export function remoteEngine(
  ask: (method: keyof EngineCalls, args: unknown[]) => Promise<unknown>,
): EngineCalls {
  return new Proxy({} as EngineCalls, {
    get:
      (_, method: keyof EngineCalls) =>
      (...args: unknown[]) =>
        ask(method, args),
  });
}
