import { attempt } from "../../core/util/attempt.ts";

/** A value in `localStorage`. Where the visitor has blocked that, nothing is kept. */
export function stored(name: string): { read(): string | undefined; write(value: string): void } {
  const key = `inkling:${name}`;
  return {
    read: () => attempt(() => localStorage.getItem(key) ?? undefined),
    /** An empty value removes it. */
    write: (value) =>
      attempt(() => (value ? localStorage.setItem(key, value) : localStorage.removeItem(key))),
  };
}
