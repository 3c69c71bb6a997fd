import { badInput } from "../../../core/errors.ts";
import { getOrAdd } from "../../../core/util/maps.ts";
import type { Page } from "./page.ts";
import { resemblance } from "./resemblance.ts";

/** Newest first, and all newer than any number. */
const NAMED = "next nightly unstable devel dev main master beta current latest stable lts".split(" ");
const NUMBERED = /^(?:v|version-?)?(\d+(?:\.(?:\d+|x))*(?:[-.]?(?:alpha|beta|rc|pre|dev|lts)[-.]?\d*)?)$/i;
/** Where folders are numbered for other reasons: years, pages of a list, chapters, error codes, release notes. */
const DOUBTFUL = /(^|\/)\d+\/$|release|change-?log|what.?s.?new|\b(news|blog|posts?|archives?)\b/i;
/** A page that was revised keeps more of its words than this, and another on the same subject has fewer. */
const REVISED = 0.5;

/** One version's folder, with a last slash. Its pages are by their paths inside it. */
export interface VersionFolder {
  name: string;
  folder: string;
  /** What it shares with the folders of the manual's other versions. */
  parent: string;
  pages: Map<string, Page>;
}

/** Each list is the versions of one manual, newest first. No page is in two. */
export type Versions = VersionFolder[][];

/** Finds sibling folders that are named like versions and mostly hold the same pages. */
export function detectVersions(pages: readonly Page[]): Versions {
  const siblings = new Map<string, Map<string, VersionFolder>>();
  for (const page of pages) {
    const steps = page.id.split("/");
    for (const [at, name] of steps.slice(0, -1).entries()) {
      if (!NAMED.includes(name.toLowerCase()) && !NUMBERED.test(name)) continue;
      const parent = steps
        .slice(0, at)
        .map((step) => `${step}/`)
        .join("");
      const editions = getOrAdd(siblings, parent, () => new Map());
      const edition = getOrAdd(editions, name, () => ({
        name,
        folder: `${parent}${name}/`,
        parent,
        pages: new Map(),
      }));
      edition.pages.set(page.id.slice(edition.folder.length), page);
    }
  }

  const byId = new Map(pages.map((page) => [page.id, page]));
  const taken = new Set<Page>();
  const versions: Versions = [];
  for (const [parent, editions] of [...siblings].sort(([a], [b]) => a.length - b.length)) {
    const all = [...editions.values()].sort(newestFirst);
    if (all.some((edition) => [...edition.pages.values()].some((page) => taken.has(page)))) continue;
    const inParent = (path: string) => byId.get(parent + path);
    const underTop = all.filter((edition) => matches(edition, inParent, Infinity, { isOtherParent: true }));
    const largest = all.reduce((most, edition) => (edition.pages.size > most.pages.size ? edition : most));
    const found = new Set(underTop);
    for (const [at, edition] of all.entries()) {
      for (const other of [all[at + 1], largest]) {
        if (other && other !== edition && matches(edition, (path) => other.pages.get(path), other.pages.size))
          found.add(edition).add(other);
      }
    }
    if (found.size === 0) continue;
    const manual = all.filter((edition) => found.has(edition));
    if (underTop.length > 0) {
      const numbered = manual.findIndex(({ name }) => NUMBERED.test(name));
      manual.splice(numbered < 0 ? manual.length : numbered, 0, topEdition(parent, manual, pages));
    }
    for (const edition of manual) for (const page of edition.pages.values()) taken.add(page);
    versions.push(manual);
  }
  return versions;
}

/** Whether most pages of the smaller of two folders are in the other too. */
function matches(
  { name, folder, pages }: VersionFolder,
  otherAt: (path: string) => Page | undefined,
  otherSize: number,
  { isOtherParent = false } = {},
): boolean {
  // On its own, "dev" may be the developers' part of the manual.
  const isDoubtful = DOUBTFUL.test(folder) || (isOtherParent && !NUMBERED.test(name));
  let [shared, alike, inner] = [0, 0, 0];
  for (const [path, page] of pages) {
    const other = otherAt(path);
    if (!other) continue;
    shared++;
    const isRevised = () => resemblance(page, other) >= REVISED;
    const isAlike =
      isDoubtful || DOUBTFUL.test(page.title)
        ? page.title === other.title && isRevised()
        : unnumbered(page.title) === unnumbered(other.title) || isRevised();
    if (isAlike) alike++;
    if (isAlike && !/^index\.\w+$/.test(path)) inner++;
  }
  const isEnough = 2 * shared >= Math.min(pages.size, otherSize) && 2 * alike >= shared && alike > 0;
  return isEnough && (inner > 0 || !(isDoubtful || isOtherParent));
}

function unnumbered(title: string): string {
  return title.replace(/v?\d+(\.\w+)*|\b(latest|stable|next|dev)\b|[^\p{L}]/giu, "");
}

/** Docusaurus keeps the current version in the folder that holds the others. At the root, a blog may be there too. */
function topEdition(folder: string, others: readonly VersionFolder[], all: readonly Page[]): VersionFolder {
  const firstStep = (path: string) => path.split("/")[0]!;
  const names = new Set(others.map(({ name }) => name));
  const known = new Set(others.flatMap(({ pages }) => Array.from(pages.keys(), firstStep)));
  const pages = new Map<string, Page>();
  for (const page of all) {
    if (!page.id.startsWith(folder)) continue;
    const path = page.id.slice(folder.length);
    if (!names.has(firstStep(path)) && (folder || known.has(firstStep(path)) || page.hints.version))
      pages.set(path, page);
  }
  const stated = [...pages.values()].find(({ hints }) => hints.version)?.hints.version?.trim();
  const name = [stated, "current", "latest"].find((name) => name && !names.has(name)) ?? "default";
  return { name, folder, parent: folder, pages };
}

function newestFirst(a: VersionFolder, b: VersionFolder): number {
  const [first, second] = [a, b].map(({ name }) => NUMBERED.exec(name)?.[1]);
  if (first && second) return second.localeCompare(first, "en", { numeric: true });
  const rank = ({ name }: VersionFolder) =>
    NUMBERED.test(name) ? NAMED.length : NAMED.indexOf(name.toLowerCase());
  return rank(a) - rank(b);
}

/** The versions that an owner names, each with its folder or folders. A page is in the innermost that holds it. */
export function givenVersions(pages: readonly Page[], given: Record<string, string | string[]>): Versions {
  const editions = Object.entries(given).flatMap(([name, folders]) =>
    [folders].flat().map((path): VersionFolder => {
      const steps = path.split(/[/\\]/).filter((step) => step && step !== ".");
      return { name, folder: steps.map((step) => `${step}/`).join(""), parent: "", pages: new Map() };
    }),
  );
  const innermostFirst = editions.toSorted((a, b) => b.folder.length - a.folder.length);
  for (const page of pages) {
    const edition = innermostFirst.find(({ folder }) => page.id.startsWith(folder));
    edition?.pages.set(page.id.slice(edition.folder.length), page);
  }
  const empty = editions.find(({ pages }) => pages.size === 0);
  if (empty) {
    throw badInput(
      `The version "${empty.name}" has no page of its own in "${empty.folder}". Give its folder's path in the site.`,
    );
  }
  return editions.length > 0 ? [editions] : [];
}

/** The names that each page is found under. A manual's newest version stands in for those that only others have. */
export function versionNames(versions: Versions): (page: Page) => string[] {
  const all = [...new Set(versions.flat().map(({ name }) => name))];
  const names = new Map<Page, string[]>();
  for (const manual of versions) {
    const lacking = all.filter((name) => !manual.some((edition) => edition.name === name));
    for (const [at, { name, pages }] of manual.entries())
      for (const page of pages.values()) names.set(page, at === 0 ? [name, ...lacking] : [name]);
  }
  return (page) => names.get(page) ?? all;
}
