/** Every language at once, for the indexer and for collections. A site's visitor loads only the script that is needed. */
import { Analyser, type Grammar } from "./analyser.ts";
import * as ar from "./languages/ar.ts";
import * as da from "./languages/da.ts";
import * as de from "./languages/de.ts";
import * as el from "./languages/el.ts";
import * as es from "./languages/es.ts";
import * as fi from "./languages/fi.ts";
import * as fr from "./languages/fr.ts";
import * as ga from "./languages/ga.ts";
import * as hi from "./languages/hi.ts";
import * as hu from "./languages/hu.ts";
import * as hy from "./languages/hy.ts";
import * as id from "./languages/id.ts";
import * as it from "./languages/it.ts";
import * as lt from "./languages/lt.ts";
import * as ne from "./languages/ne.ts";
import * as nl from "./languages/nl.ts";
import * as no from "./languages/no.ts";
import * as pt from "./languages/pt.ts";
import * as ro from "./languages/ro.ts";
import * as ru from "./languages/ru.ts";
import * as sr from "./languages/sr.ts";
import * as sv from "./languages/sv.ts";
import * as ta from "./languages/ta.ts";
import * as tr from "./languages/tr.ts";
import * as uk from "./languages/uk.ts";

export const GRAMMARS: Record<string, Grammar> = {
  ar,
  da,
  de,
  el,
  es,
  fi,
  fr,
  ga,
  hi,
  hu,
  hy,
  id,
  it,
  lt,
  ne,
  nl,
  no,
  pt,
  ro,
  ru,
  sr,
  sv,
  ta,
  tr,
  uk,
};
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
  if (!analysers.has(language))
    analysers.set(language, new Analyser(language, GRAMMARS[grammarName(language) ?? ""]));
  return analysers.get(language)!;
}
