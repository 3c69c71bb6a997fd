/** Learns a site's template from the site itself: its frame, its name, its listings and what it defines. */
import type { Addresses } from "../../../core/documents/addresses.ts";
import { groupBy } from "../../../core/util/maps.ts";
import { citationsIn } from "./citations.ts";
import { dropCopies } from "./copies.ts";
import { findDefinitions } from "./definitions.ts";
import type { Draft } from "./draft.ts";
import { omitAsides, omitEmptyHeadings, omitFrame, omitRecurringPictures, recurringLines } from "./frame.ts";
import { resolveLinks } from "./links.ts";
import { omitListings } from "./listings.ts";
import { omitNavigation } from "./navigation.ts";
import { References } from "./references.ts";
import { sourceCodeAmong } from "./source-code.ts";
import { settleTitles } from "./titles.ts";

/** Marks the lines and pages that are not to be indexed, each with its reason, and returns the site's names. */
export function learnTemplate(
  pages: readonly Draft[],
  addresses: Addresses,
  isWanted: (page: Draft) => boolean,
): string[] {
  const home = addresses.pageAt("");
  resolveLinks(pages, addresses);
  omitAsides(pages);
  const recurring = recurringLines(pages);
  const names = settleTitles(pages, recurring, home);
  findDefinitions(pages, citationsIn(pages));
  omitFrame(pages, recurring);
  omitRecurringPictures(pages, addresses);
  omitSharedSummaries(pages);

  const mustStay = (page: Draft) => page.id === home || isWanted(page);
  for (const page of sourceCodeAmong(pages))
    if (!mustStay(page) && !page.isExplicit) page.dropped = "source code";
  dropCopies(
    pages.filter(({ dropped }) => !dropped),
    addresses,
    mustStay,
  );

  const references = new References(pages);
  const undecided = () => pages.filter(({ dropped, isExplicit }) => !dropped && !isExplicit);
  // A module may only list its members.
  const isSubject = ({ definition, title }: Draft) => !!definition && title !== definition.name.at(-1);
  omitListings(undecided(), references, addresses, (page) => mustStay(page) || isSubject(page));
  for (const page of undecided()) {
    omitNavigation(page, references);
    omitEmptyHeadings(page, recurring);
  }
  return names;
}

/** A theme gives the site's description, or a chapter's keywords, to every page that has none. They describe no page. */
function omitSharedSummaries(pages: readonly Draft[]): void {
  for (const key of ["description", "keywords"] as const) {
    for (const alike of groupBy(pages, ({ hints }) => hints[key]).values())
      if (alike.some(({ title }) => title !== alike[0]!.title))
        for (const { hints } of alike) hints[key] = undefined;
  }
}
