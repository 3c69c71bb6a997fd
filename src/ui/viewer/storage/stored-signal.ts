import { effect, type Signal, signal } from "@preact/signals";
import { attempt, storageName } from "inkling-search/internal";
import { VIEWER_URL } from "./stored-files.ts";

/** A small value that is kept in `localStorage` and shared between tabs, or else lasts as long as the page. */
export function storedSignal<Value>(name: string, initial: Value): Signal<Value> {
  const key = storageName(VIEWER_URL, name);
  const read = (): Value => attempt(() => JSON.parse(localStorage.getItem(key)!)) ?? initial;
  const value = signal(read());
  effect(() => {
    const text = JSON.stringify(value.value);
    attempt(() => localStorage.setItem(key, text));
  });
  addEventListener("storage", (event) => {
    if (event.key === key) value.value = read();
  });
  return value;
}
