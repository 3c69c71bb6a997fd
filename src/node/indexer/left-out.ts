import { countOf } from "../../core/util/maps.ts";
import { plural } from "../../core/util/plural.ts";
import type { SitePages } from "./pages/pages.ts";

export type LeftOut = Pick<SitePages, "dropped" | "omitted" | "unmatched">;

/** The lines of a summary that say what was left out, and what was not though it was asked for. */
export function describeLeftOut(
  { dropped, omitted, unmatched }: LeftOut,
  advice = " --list-dropped names them.",
): string[] {
  const counts = (all: readonly { reason: string }[]) => [...countOf(all.map(({ reason }) => reason))];
  const reasons = counts(dropped).map(([reason, count]) => `${reason}: ${count}`);
  return [
    ...(dropped.length > 0
      ? [`Dropped ${plural(dropped.length, "page")} (${reasons.join("; ")}).${advice}`]
      : []),
    ...counts(omitted).map(([reason, count]) => `Left out ${reason} on ${plural(count, "page")}.${advice}`),
    ...unmatched.map(describeUnmatched),
  ];
}

/** A line for each page. */
export function listLeftOut({ dropped, omitted }: LeftOut): string[] {
  return [
    ...dropped.map(({ id, reason }) => `Dropped ${id}: ${reason}`),
    ...omitted.map(({ id, reason }) => `Left out of ${id}: ${reason}`),
  ];
}

export function describeUnmatched(pattern: string): string {
  return `The pattern "${pattern}" of --exclude matches nothing, and so leaves nothing out.`;
}
