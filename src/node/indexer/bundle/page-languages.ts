import { franc } from "franc-min";
import { analyserFor } from "../../../core/analysis/analysers.ts";
import { languageKey } from "../../../core/analysis/language-tags.ts";
import type { Document } from "../../../core/documents/document.ts";

/** A folder with another name, such as `io`, `os` or `ts`, is seldom a translation. */
const FOLDER_LANGUAGES = new Set(
  `af ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl gu he hi hr hu hy id is it ja ka kk km kn ko lo lt
  lv mk mn mr ms my nb ne nl nn no pl pt ro ru si sk sl sq sr sv sw ta te th tr uk ur uz vi zh zh-TW`.split(
    /\s+/,
  ),
);
const SAMPLE_LENGTH = 2000;
/** Detection is guesswork on less Latin text than this. */
const MIN_LATIN_LENGTH = 60;
/** Prose has at least this share of its language's stop words. A table of keywords has no language. */
const STOP_WORD_SHARE = 0.15;
const ACCENTED_SHARE = 0.01;
/** A language that is detected on fewer of the pages than this is taken for a misreading. */
const STRAY_SHARE = 0.02;

/**
 * Groups pages by language, the commonest first. A page's language is the one that it declares, else its folder's,
 * else the one detected in its text, else the site's. `siteName` is the name of the folder that holds them all.
 */
export function byLanguage(documents: readonly Document[], siteName = ""): Map<string, Document[]> {
  const folders = folderLanguages(
    documents.filter(({ language }) => !languageKey(language ?? "")),
    siteName,
  );
  const stated = documents.map((document) => languageKey(document.language ?? "") ?? folders.get(document));
  const detected = documents.map((document, at) => (stated[at] ? undefined : detect(sampleOf([document]))));
  const counts = countsOf(documents.map((_, at) => stated[at] ?? detected[at]));
  const main = [...counts.keys()][0] ?? detect(sampleOf(documents)) ?? "en";
  const languages = documents.map((_, at) => {
    const isCredible = (counts.get(detected[at]!) ?? 0) >= STRAY_SHARE * documents.length;
    return stated[at] ?? (isCredible ? detected[at]! : main);
  });
  const groups = new Map(Array.from(countsOf(languages).keys(), (language) => [language, [] as Document[]]));
  for (const [at, document] of documents.entries()) groups.get(languages[at]!)!.push(document);
  return groups;
}

/** `de-DE` says enough. `it` or `id` might be a subject, unless the text there is something other than English. */
function folderLanguages(documents: readonly Document[], siteName: string): Map<Document, string> {
  const folders = new Map<string, Document[]>();
  for (const document of documents) {
    const name = [...document.id.split("/").slice(0, -1), siteName].find(
      (name) =>
        /^[a-z]{2}([-_]([A-Z]{2}|[a-z]{2}|[Hh]an[st]|\d{3}))?$/.test(name) &&
        FOLDER_LANGUAGES.has(languageKey(name)!),
    );
    if (name) folders.get(name)?.push(document) ?? folders.set(name, [document]);
  }
  const languages = new Map<Document, string>();
  for (const [name, inside] of folders) {
    const isSubject =
      name === name.toLowerCase() &&
      inside.every((page) => (detect(sampleOf([page])) ?? "en") === "en") &&
      detect(sampleOf(inside)) === "en";
    if (!isSubject) for (const document of inside) languages.set(document, languageKey(name)!);
  }
  return languages;
}

function detect(text: string): string | undefined {
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const isProseIn = (language: string) =>
    words.filter((word) => analyserFor(language).isStopWord(word)).length >= STOP_WORD_SHARE * words.length;
  const latin = count(/\p{sc=Latin}/gu);
  const other = text.replace(/\p{sc=Latin}/gu, "");
  // Commands and names are in Latin letters in any language, and one of these characters says as much as several.
  if (3 * (other.match(/\p{L}/gu)?.length ?? 0) > latin) return guess(other);
  if (latin < MIN_LATIN_LENGTH) return undefined;
  const isAccented = latin - count(/[a-z]/gi) >= ACCENTED_SHARE * latin;
  if (
    !isAccented &&
    words.filter((word) => /^(the|and|of|with|that)$/.test(word)).length >= 0.05 * words.length
  )
    return "en";
  const language = guess(text);
  return language && (isAccented || isProseIn(language)) ? language : undefined;
}

/** Franc names languages by ISO 639-3. */
function guess(text: string): string | undefined {
  const code = franc(text, { minLength: 2 });
  return code === "und" ? undefined : new Intl.Locale(code).language;
}

function sampleOf(documents: readonly Document[]): string {
  let sample = "";
  for (const { title, sections } of documents) {
    for (const text of [title, ...sections.map(({ text }) => text)]) {
      sample += `${text.slice(0, SAMPLE_LENGTH - sample.length)}\n`;
      if (sample.length >= SAMPLE_LENGTH) return sample;
    }
  }
  return sample;
}

/** The commonest first. */
function countsOf(languages: readonly (string | undefined)[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const language of languages) if (language) counts.set(language, (counts.get(language) ?? 0) + 1);
  return new Map([...counts].sort((a, b) => b[1] - a[1]));
}
