import { computed, effect } from "@preact/signals";
import { splitPage } from "./route.ts";
import { downloads, own, scopes } from "./state.ts";
import { keyOf } from "./storage/downloads.ts";
import { OWN } from "./storage/own-files.ts";
import { storedSignal } from "./storage/stored-signal.ts";

const MAX_RECENT = 12;

const stored = storedSignal<{ page: string; title: string }[]>("recent", []);

/** The reader's own files by their pages, and the saved sets by their ids. */
const onDevice = computed(
  () =>
    new Set([
      ...own.documents.value.map(({ path }) => `${OWN}/${path}`),
      ...downloads.sets.value.flatMap(({ id }) => (downloads.copyState(keyOf(id)).saved ? id : [])),
    ]),
);

/** The pages last read that can be opened now, newest first. */
export const recent = computed(() =>
  stored.value.filter(({ page }) => {
    const [set] = splitPage(page);
    return set === OWN ? onDevice.value.has(page) : scopes.value.some(({ id }) => id === set);
  }),
);

export function noteRead(page: string, title: string): void {
  const others = stored.peek().filter((other) => other.page !== page);
  stored.value = [{ page, title }, ...others].slice(0, MAX_RECENT);
}

export function forgetRead(isGone: (page: string) => boolean): void {
  const kept = stored.peek().filter(({ page }) => !isGone(page));
  if (kept.length < stored.peek().length) stored.value = kept;
}

// What is removed from the device leaves no title behind on it.
let before = onDevice.peek();
effect(() => {
  const now = onDevice.value;
  forgetRead((page) => [page, splitPage(page)[0]].some((name) => before.has(name) && !now.has(name)));
  before = now;
});
