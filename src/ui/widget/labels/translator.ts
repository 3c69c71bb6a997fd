/** The widget's words: the owner's, else the translation's, else English. */
import { attempt } from "inkling-search/internal";
import { ENGLISH, type Labels } from "./english.ts";
import { ownLabel } from "./language.ts";

export class Translator {
  /** That of the labels, which is English where there is no translation. */
  readonly language: string;

  constructor(
    private readonly host: Element,
    language: string,
    private readonly translation: Labels | undefined,
  ) {
    this.language = translation ? language : "en";
  }

  label(name: keyof Labels, values: Record<string, string> = {}): string {
    const pattern = ownLabel(this.host, name) ?? (this.translation ?? ENGLISH)[name];
    return pattern.replace(/\{(\w+)\}/g, (whole, key) => values[key] ?? whole);
  }

  /** What a key of the pages' metadata is called. */
  key(key: string): string {
    return this.host.getAttribute(`label-key-${key}`) ?? key.replace(/^./u, (first) => first.toUpperCase());
  }

  number(value: number): string {
    return value.toLocaleString(this.language);
  }

  megabytes(bytes: number): string {
    return Math.ceil(bytes / 1e6).toLocaleString(this.language, { style: "unit", unit: "megabyte" });
  }

  /** A value of metadata. Dates are days, so they are not moved into the visitor's time zone. */
  value(value: unknown): string {
    return value instanceof Date
      ? value.toLocaleDateString(this.language, { dateStyle: "medium", timeZone: "UTC" })
      : String(value);
  }

  /** A language's name for itself, which is the one that its readers know. */
  languageName(tag: string): string {
    return attempt(() => new Intl.DisplayNames(tag, { type: "language" }).of(tag)) ?? tag;
  }
}
