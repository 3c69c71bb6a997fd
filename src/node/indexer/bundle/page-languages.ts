import { franc } from "franc-min";
import { analyserFor } from "../../../core/analysis/analysers.ts";
import { languageKey } from "../../../core/analysis/language-tags.ts";
import type { Document } from "../../../core/documents/document.ts";
import { groupBy } from "../../../core/util/maps.ts";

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
  const found = commonestFirst(groupBy(documents, (_, at) => stated[at] ?? detected[at]));
  const main = [...found.keys()].find(Boolean) ?? detect(sampleOf(documents)) ?? "en";
  const isCredible = (language?: string) =>
    !!language && found.get(language)!.length >= STRAY_SHARE * documents.length;
  return commonestFirst(
    groupBy(documents, (_, at) => stated[at] ?? (isCredible(detected[at]) ? detected[at]! : main)),
  );
}

/** `de-DE` says enough. `it` or `id` might be a subject, unless the text there is something other than English. */
function folderLanguages(documents: readonly Document[], siteName: string): Map<Document, string> {
  const namesLanguage = (name: string) =>
    /^[a-z]{2}([-_]([A-Z]{2}|[a-z]{2}|[Hh]an[st]|\d{3}))?$/.test(name) &&
    FOLDER_LANGUAGES.has(languageKey(name)!);
  const folders = groupBy(documents, ({ id }) =>
    [...id.split("/").slice(0, -1), siteName].find(namesLanguage),
  );
  const languages = new Map<Document, string>();
  for (const [name, inside] of folders) {
    if (!name) continue;
    const isSubject =
      name === name.toLowerCase() &&
      inside.every((page) => (detect(sampleOf([page])) ?? "en") === "en") &&
      detect(sampleOf(inside)) === "en";
    if (!isSubject) for (const document of inside) languages.set(document, languageKey(name)!);
  }
  return languages;
}

function detect(text: string): string | undefined {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const isProseIn = (language: string) =>
    words.filter((word) => analyserFor(language).isStopWord(word)).length >= STOP_WORD_SHARE * words.length;
  const beyondAscii = text.replace(/[a-z]+/gi, "");
  const other = beyondAscii.replace(/\p{sc=Latin}+/gu, "");
  const latin = text.length - other.length;
  // Commands and names are in Latin letters in any language, and one of these characters says as much as several.
  if (3 * (other.match(/\p{L}/gu)?.length ?? 0) > latin) return guess(other);
  if (latin < MIN_LATIN_LENGTH) return undefined;
  const isAccented = beyondAscii.length - other.length >= ACCENTED_SHARE * latin;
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

function commonestFirst<Key>(groups: Map<Key, Document[]>): Map<Key, Document[]> {
  return new Map([...groups].sort((a, b) => b[1].length - a[1].length));
}
