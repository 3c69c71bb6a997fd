import type { Box } from "../box/box.ts";

/** A box may keep the focus for hours, so typing after this long is a return too. */
const ABSENCE_MS = 60_000;

/** Calls back whenever the visitor or the connection comes back to the search, which may be out of date by then. */
export function onReturn({ input, frame, signal }: Box, panel: Element, listener: () => void): void {
  let lastUse = Date.now();
  const call = () => {
    lastUse = Date.now();
    listener();
  };
  input.addEventListener(
    "focus",
    ({ relatedTarget }) => frame.contains(relatedTarget as Node | null) || call(),
  );
  input.addEventListener("input", () => {
    if (Date.now() - lastUse > ABSENCE_MS) call();
    lastUse = Date.now();
  });
  // A closed search waits for its focus.
  const callIfShown = () => !document.hidden && panel.getClientRects().length > 0 && call();
  addEventListener("visibilitychange", callIfShown, { signal });
  addEventListener("online", callIfShown, { signal });
  addEventListener("pageshow", ({ persisted }) => persisted && callIfShown(), { signal });
}
