import { SingleBar } from "cli-progress";
import type { Reporter } from "./reporter.ts";

/** Progress goes to standard error, so that standard output holds only the result. */
export const terminal: Reporter = {
  note: (message) => console.error(printable(message)),
  progress(label, total) {
    const bar = new SingleBar({
      format: `${label} [{bar}] {percentage}%, {eta_formatted} left`,
      barsize: 20,
      etaBuffer: 1000,
      linewrap: true,
      noTTYOutput: true,
      notTTYSchedule: 10_000,
      formatTime: (seconds) =>
        !Number.isFinite(seconds) ? "?" : seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`,
    });
    bar.start(total, 0);
    return { advance: (amount) => bar.increment(amount), end: () => bar.stop() };
  },
};

/** Keeps control characters in a page's text or name from steering the terminal. */
export function printable(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, "\ufffd");
}
