import * as checks from "../../../core/checks.ts";
import { SITE_ROOT } from "../../../core/documents/addresses.ts";
import { FORMATS, MAX_TEXT_LENGTH } from "../../../core/documents/document.ts";
import { frontMatterOf } from "../../../core/documents/markdown/front-matter.ts";
import { isPlainObject } from "../../../core/documents/metadata.ts";
import { documentOf } from "../../../core/documents/read-text.ts";
import { badInput, messageOf } from "../../../core/errors.ts";
import type { SiteRecord } from "../options.ts";
import type { Page } from "./page.ts";

const isString = (value: unknown) => typeof value === "string";
const isList = (value: unknown) => Array.isArray(value) && value.every(isString);
const objectOf = (expected: string, isValid: (value: unknown) => boolean) =>
  checks.rule(
    `an object of ${expected}`,
    (value) => isPlainObject(value) && Object.values(value).every(isValid),
  );

const RULES: Record<keyof SiteRecord, checks.Rule> = {
  url: checks.stringThat("a path in the site, or an http or https address", (url) =>
    /^https?:$/.test(URL.parse(url, SITE_ROOT)?.protocol ?? ""),
  ),
  text: checks.stringThat(
    `a string of at most ${MAX_TEXT_LENGTH} characters`,
    (text) => text.length <= MAX_TEXT_LENGTH,
  ),
  id: checks.stringThat("a string that is not empty and does not start with /", (id) => /^[^/]/.test(id)),
  title: checks.anyString,
  format: checks.oneOf(FORMATS),
  language: checks.languageTag,
  breadcrumbs: checks.rule("a list of strings", isList),
  details: objectOf("strings", isString),
  filters: objectOf("strings or lists of them", (value) => isString(value) || isList(value)),
  sorts: objectOf("strings or numbers", (value) => isString(value) || Number.isFinite(value)),
  boost: checks.aboveZero,
};

/** Checks a record, and makes of it what a page would have given. */
export function pageOfRecord(given: SiteRecord, at: number): Page & { isDraft: boolean } {
  checks.anyObject(`records[${at}]`, given);
  const record = checks.withoutUnset(given);
  const name = `records[${at}]${isString(record.url) ? ` (${record.url})` : ""}`;
  checks.checkFields(record, RULES, {
    nameOf: (key) => `The ${key} of ${name}`,
    required: ["url", "text"],
    unknown: (key) => `${name} has "${key}". The fields are ${Object.keys(RULES).join(", ")}.`,
  });

  const { href } = new URL(record.url, SITE_ROOT);
  // From the site's root, and with no colon that would make its first step a scheme.
  const url = href.startsWith(SITE_ROOT)
    ? href
        .slice(SITE_ROOT.length)
        .replace(/^\/+/, "")
        .replace(/^[^/?#]*/, (step) => step.replaceAll(":", "%3A"))
    : href;
  const id = record.id ?? (url || "index.html");
  const pairs = (values?: Record<string, string | number | string[]>) =>
    Object.entries(values ?? {}).flatMap(([key, value]) =>
      [value].flat().map((each): [string, string] => [key, String(each)]),
    );
  try {
    const { title, sections } = documentOf({ ...record, id });
    return {
      id,
      url,
      isRecord: true,
      title: title || id,
      sections,
      isDraft: record.format === "markdown" && frontMatterOf(record.text).isDraft,
      language: record.language,
      ...(record.breadcrumbs && { breadcrumbs: record.breadcrumbs }),
      ...(record.details && { details: record.details }),
      ...(record.boost && { boost: record.boost }),
      hints: { filters: pairs(record.filters), sorts: pairs(record.sorts), trail: [], base: "/" },
    };
  } catch (error) {
    throw badInput(`${name} cannot be read. ${messageOf(error)}`, error);
  }
}
