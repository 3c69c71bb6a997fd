/** How the paths of a translated site name their languages: `de/guide.html`, or `guide.de.html`. */
import { getOrAdd } from "../../../core/util/maps.ts";

const TAG = /^[a-z]{2}([-_](hans|hant|latn|cyrl))?([-_]([a-z]{2}|\d{3}))?$/i;
const known = new Map<string, boolean>();

function mayNameLanguage(name: string): boolean {
  if (!TAG.test(name)) return false;
  const primary = name.slice(0, 2);
  return getOrAdd(known, primary, () => Intl.PluralRules.supportedLocalesOf(primary).length > 0);
}

/** `pt-BR` says enough. `lt` and `ne` may as well be operators, unless the page declares that language. */
export function namesLanguage(name: string, declared = ""): boolean {
  return (
    mayNameLanguage(name) &&
    (/[-_][A-Z]/.test(name) || name.slice(0, 2) === declared.slice(0, 2).toLowerCase())
  );
}

/** The path that a page would share with its translations, and whether all that it leaves out is surely a language. */
export function withoutLanguage(path: string, declared?: string): { path: string; isSure: boolean } {
  let isSure = true;
  const drop = (step: string, name: string) => {
    if (!mayNameLanguage(name)) return step;
    isSure &&= namesLanguage(name, declared);
    return "";
  };
  return { path: path.replace(/([^/]+)\//g, drop).replace(/\.([^./]+)(?=\.\w+$)/, drop), isSure };
}
