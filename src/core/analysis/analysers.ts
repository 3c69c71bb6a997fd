/** Every language at once, for the indexer and for collections. A site's visitor loads only the script that is needed. */
import { getOrAdd } from "../util/maps.ts";
import * as languages from "./all-languages.ts";
import { Analyser, type Grammar } from "./analyser.ts";

const GRAMMARS: Record<string, Grammar> = languages;
const RELATIVES: Record<string, string> = { nb: "no", nn: "no", hr: "sr", bs: "sr", ms: "id" };

/** The name of the script in `languages/` that has this language's grammar, if there is one. */
export function grammarName(language: string): string | undefined {
  const primary = language.toLowerCase().split(/[-_]/)[0]!;
  const name = RELATIVES[primary] ?? primary;
  return Object.hasOwn(GRAMMARS, name) ? name : undefined;
}

/** What a bundle's script, such as `languages/de.js`, exports. */
export async function grammarIn(script: string): Promise<Grammar> {
  return GRAMMARS[script.replace(/^.*\/|\.js$/g, "")]!;
}

const analysers = new Map<string, Analyser>();

/** Shared, so that many segments remember each token once. */
export function analyserFor(language: string): Analyser {
  return getOrAdd(analysers, language, () => new Analyser(language, GRAMMARS[grammarName(language) ?? ""]));
}
