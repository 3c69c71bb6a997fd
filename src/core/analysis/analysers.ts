/** Every language at once, for the indexer and for collections. A site's visitor loads only the script that is needed. */
import { getOrAdd } from "../util/maps.ts";
import * as languages from "./all-languages.ts";
import { Analyser, type LanguageRules } from "./analyser.ts";

const RULES: Record<string, LanguageRules> = languages;
const RELATIVES: Record<string, string> = { nb: "no", nn: "no", hr: "sr", bs: "sr", ms: "id" };

/** The name of the script in `languages/` that has this language's rules, if there is one. */
export function rulesName(language: string): string | undefined {
  const primary = language.toLowerCase().split(/[-_]/)[0]!;
  const name = RELATIVES[primary] ?? primary;
  return Object.hasOwn(RULES, name) ? name : undefined;
}

/** What a bundle's script, such as `languages/de.js`, exports. */
export async function rulesIn(script: string): Promise<LanguageRules> {
  return RULES[script.replace(/^.*\/|\.js$/g, "")]!;
}

const analysers = new Map<string, Analyser>();

/** Shared, so that many segments remember each token once. */
export function analyserFor(language: string): Analyser {
  return getOrAdd(analysers, language, () => new Analyser(language, RULES[rulesName(language) ?? ""]));
}
