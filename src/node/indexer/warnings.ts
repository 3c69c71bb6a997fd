import { groupBy } from "../../core/util/maps.ts";
import type { SitePages } from "./pages/pages.ts";

/** On this share of the pages, and on several, something is the site's habit and no accident. */
const MANY = 0.3;
const SEVERAL = 3;
const SLIGHT_LENGTH = 20;

/** Signs that a site was not read as its owner would want. */
export function warningsOf({ documents, dropped, versions }: SitePages): string[] {
  const pages = documents.filter(({ isRecord }) => !isRecord);
  const areMany = (count: number, among = pages.length) => count >= SEVERAL && count >= MANY * among;
  const warnings: string[] = [];
  const warn = (all: readonly { id: string }[], problem: string) =>
    warnings.push(
      `Warning: ${all.length} pages ${problem} See "inkling inspect" on one, such as ${all[0]!.id}.`,
    );

  const untitled = pages.filter(({ id, title }) => title === id);
  if (areMany(untitled.length)) warn(untitled, "have no title. Give each an <h1> or a <title>.");
  const [alike = []] = [...groupBy(pages, ({ title }) => title).values()].sort((a, b) => b.length - a.length);
  if (areMany(alike.length) && alike.length > versions.size)
    warn(alike, `have the title "${alike[0]!.title}". Mark each one's own with data-inkling-meta="title".`);
  const slight = [
    ...pages.filter(
      ({ sections }) => sections.reduce((sum, { text }) => sum + text.length, 0) < SLIGHT_LENGTH,
    ),
    ...dropped.filter(({ reason }) => reason === "no text"),
  ];
  if (areMany(slight.length, 2 * pages.length))
    warn(slight, "have almost no text. Text that a script adds in the browser is not read.");
  return warnings;
}
