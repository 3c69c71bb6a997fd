import { languageKey } from "../../../core/analysis/language-tags.ts";
import { documentOf, type Format } from "../../../core/documents/formats.ts";
import { isPlainObject } from "../../../core/documents/metadata.ts";
import { check, InklingError, messageOf } from "../../../core/errors.ts";
import type { SiteRecord } from "../options.ts";
import type { Page } from "./pages.ts";

const MAX_TEXT_LENGTH = 10_000_000;
/** Stands for the site's root while an address is resolved. */
const SITE = "https://site.invalid/";
const FORMATS: Format[] = ["text", "markdown", "html"];

const isString = (value: unknown) => typeof value === "string";
const isList = (value: unknown) => Array.isArray(value) && value.every(isString);
const objectOf = (isFine: (value: unknown) => boolean) => (value: unknown) =>
  isPlainObject(value) && Object.values(value).every(isFine);

const FIELDS: Record<keyof SiteRecord, [expected: string, isFine: (value: unknown) => boolean]> = {
  url: [
    "a path in the site, or an http or https address",
    (value) => isString(value) && /^https?:$/.test(URL.parse(value, SITE)?.protocol ?? ""),
  ],
  text: [
    `a string of at most ${MAX_TEXT_LENGTH} characters`,
    (value) => isString(value) && value.length <= MAX_TEXT_LENGTH,
  ],
  id: [
    "a string that is not empty and does not start with /",
    (value) => isString(value) && /^[^/]/.test(value),
  ],
  title: ["a string", isString],
  format: [FORMATS.join(", "), (value) => FORMATS.includes(value as Format)],
  language: ["a language tag, such as en or pt-BR", (value) => isString(value) && !!languageKey(value)],
  breadcrumbs: ["a list of strings", isList],
  details: ["an object of strings", objectOf(isString)],
  filters: ["an object of strings or lists of them", objectOf((value) => isString(value) || isList(value))],
  sorts: ["an object of strings or numbers", objectOf((value) => isString(value) || Number.isFinite(value))],
  boost: ["a number above 0", (value) => Number.isFinite(value) && (value as number) > 0],
};

/** Checks a record, and makes of it what a page would have given. */
export function pageOfRecord(record: SiteRecord, at: number): Page {
  check(`records[${at}]`, record, isPlainObject(record), "an object");
  const name = `records[${at}]${isString(record.url) ? ` (${record.url})` : ""}`;
  for (const [key, value] of Object.entries(Object.assign({ url: undefined, text: undefined }, record))) {
    if (!Object.hasOwn(FIELDS, key))
      throw new InklingError(
        "bad-input",
        `${name} has "${key}". The fields are ${Object.keys(FIELDS).join(", ")}.`,
      );
    const [expected, isFine] = FIELDS[key as keyof SiteRecord];
    if (value != null || key === "url" || key === "text")
      check(`The ${key} of ${name}`, value, isFine(value), expected);
  }

  const { href } = new URL(record.url, SITE);
  // From the site's root, and with no colon that would make its first step a scheme.
  const url = href.startsWith(SITE)
    ? href
        .slice(SITE.length)
        .replace(/^\/+/, "")
        .replace(/^[^/?#]*/, (step) => step.replaceAll(":", "%3A"))
    : href;
  const id = record.id ?? (url || "index.html");
  const pairs = (values?: Record<string, string | number | string[]>) =>
    Object.entries(values ?? {}).flatMap(([key, value]) =>
      [value].flat().map((each): [string, string] => [key, String(each)]),
    );
  try {
    const { title, sections } = documentOf({
      id,
      text: record.text,
      title: record.title,
      format: record.format ?? "text",
    });
    return {
      id,
      url,
      title: title || id,
      sections,
      language: record.language ?? undefined,
      ...(record.breadcrumbs && { breadcrumbs: record.breadcrumbs }),
      ...(record.details && { details: record.details }),
      ...(record.boost && { boost: record.boost }),
      claims: { filters: pairs(record.filters), sorts: pairs(record.sorts), trail: [], base: "/" },
    };
  } catch (error) {
    throw new InklingError("bad-input", `${name} cannot be read. ${messageOf(error)}`);
  }
}
