/** How the paths of a translated site name their languages: `de/guide.html`, or `guide.de.html`. */

const TAG = /^[a-z]{2}([-_]([a-z]{2}|[a-z]{4}|\d{3})){0,2}$/i;
const known = new Map<string, boolean>();

export function namesLanguage(name: string): boolean {
  if (!TAG.test(name)) return false;
  const primary = name.slice(0, 2);
  if (!known.has(primary)) known.set(primary, Intl.PluralRules.supportedLocalesOf(primary).length > 0);
  return known.get(primary)!;
}

/** The path that a page shares with its translations. */
export function withoutLanguage(path: string): string {
  return path
    .replace(/(?<=^|\/)([^/]+)\//g, (step, name) => (namesLanguage(name) ? "" : step))
    .replace(/\.([^./]+)(?=\.\w+$)/, (suffix, name) => (namesLanguage(name) ? "" : suffix));
}
