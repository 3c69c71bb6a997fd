/**
 * A phone that runs out of memory ends the tab, and may load the page again at once. So the start of a model is noted
 * in `localStorage` until it is over, and a note that outlives its page means that the page died of it.
 */
import { InklingError } from "../../core/errors.ts";
import type { CrashGuard } from "../../core/inference/pool.ts";
import { stored } from "../storage/local-value.ts";

const PAUSE_MS = 24 * 60 * 60 * 1000;

const notes = stored("starting");
/** How many starts of each name this page has under way. */
const underWay = new Map<string, number>();

export function crashGuard(name: string): CrashGuard {
  // Held for as long as the note is that of a living page. A plain-HTTP page has no locks.
  const lock = `inkling:starting:${name}`;
  return {
    async check() {
      const isNoted = () =>
        !underWay.get(name) && Date.now() - Number(new URLSearchParams(notes.read()).get(name)) < PAUSE_MS;
      if (!isNoted()) return;
      const locks = await navigator.locks?.query().catch(() => undefined);
      if (locks?.held?.some(({ name }) => name === lock) || !isNoted()) return;
      throw new InklingError(
        "model-crashed",
        "The page stopped the last time that it started this model, so it is not tried again for a day.",
      );
    },

    async watch(start) {
      const over = new AbortController();
      const { signal } = over;
      await new Promise<unknown>((onHeld) => {
        const hold = () => new Promise((release) => onHeld(signal.addEventListener("abort", release)));
        if (navigator.locks) navigator.locks.request(lock, { mode: "shared" }, hold).catch(onHeld);
        else onHeld(undefined);
      });
      underWay.set(name, (underWay.get(name) ?? 0) + 1);
      note(name, Date.now());
      // Leaving the page is no crash.
      globalThis.addEventListener("pagehide", () => note(name, undefined), { signal });
      try {
        return await start();
      } finally {
        underWay.set(name, underWay.get(name)! - 1);
        note(name, undefined);
        over.abort();
      }
    },
  };
}

/** For a visitor who asks for the models again. */
export function forgetCrashes(): void {
  notes.write("");
}

function note(name: string, time: number | undefined): void {
  const all = new URLSearchParams(notes.read());
  if (time) all.set(name, String(time));
  else all.delete(name);
  notes.write(String(all));
}
