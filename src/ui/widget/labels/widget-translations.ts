import type { Labels } from "./english.ts";

const TRANSLATIONS = import.meta.glob<Labels>("./translations/*.json", { eager: true, import: "default" });

export function translationFor(language: string): Labels | undefined {
  return TRANSLATIONS[`./translations/${language}.json`];
}
