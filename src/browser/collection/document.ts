import { languageKey } from "../../core/analysis/language-tags.ts";
import type { Format } from "../../core/documents/formats.ts";
import { checkMetadata, isPlainObject, type Metadata, plainCopy } from "../../core/documents/metadata.ts";
import { check, InklingError } from "../../core/errors.ts";

const MAX_TEXT_LENGTH = 10_000_000;
/** These are repeated in the index for every chunk. */
const MAX_LENGTHS = { id: 1000, url: 2000 };

export interface CollectionDocument<Meta = Metadata> {
  id: string;
  text: string;
  /** By default, an opening top-level heading, or else an HTML `<title>`. */
  title?: string;
  /** `text` by default. */
  format?: Format;
  /** A BCP 47 tag. By default, the collection's. */
  language?: string;
  url?: string;
  metadata?: Meta;
  /** The app's own mark of this version. By default, a number that rises with every write. */
  revision?: string | number;
}

/** A document as it was put, with its revision. */
export type StoredDocument<Meta = Metadata> = CollectionDocument<Meta> & { revision: string | number };
export type ListedDocument<Meta = Metadata> = Omit<StoredDocument<Meta>, "text">;

const FIELDS = ["id", "text", "title", "format", "language", "url", "metadata", "revision"];

/** Checks a document, and copies it so that later changes to the caller's object do not count. */
export function checkedDocument(document: unknown): CollectionDocument {
  check("A document", document, isPlainObject(document), "an object");
  const given = Object.entries(document as object).filter(([, value]) => value != null);
  const copy = Object.fromEntries(given) as CollectionDocument;
  const { id, text, title, format, language, url, metadata, revision } = copy;
  checkId(id);
  const field = (name: string) => `The ${name} of ${JSON.stringify(id)}`;
  const [unknown] = given.find(([name]) => !FIELDS.includes(name)) ?? [];
  if (unknown)
    throw new InklingError(
      "bad-input",
      `${field(`field "${unknown}"`)} would not be stored. Put it in metadata.`,
    );

  check(field("text"), text, typeof text === "string", "a string");
  check(
    field("length"),
    text.length,
    text.length <= MAX_TEXT_LENGTH,
    `at most ${MAX_TEXT_LENGTH} characters`,
  );
  check(field("title"), title, title === undefined || typeof title === "string", "a string");
  const isUrl = url === undefined || (typeof url === "string" && url.length <= MAX_LENGTHS.url);
  check(field("url"), url, isUrl, `a string of at most ${MAX_LENGTHS.url} characters`);
  check(
    field("format"),
    format,
    [undefined, "text", "markdown", "html"].includes(format),
    "text, markdown or html",
  );
  check(
    field("revision"),
    revision,
    revision === undefined || typeof revision === "string" || Number.isFinite(revision),
    "a string or a number",
  );
  checkLanguage(field("language"), language);
  if (metadata === undefined) return copy;
  checkMetadata(field("metadata"), metadata);
  return { ...copy, metadata: plainCopy(metadata) };
}

export function checkId(id: unknown): void {
  const isFine = typeof id === "string" && id !== "" && id.length <= MAX_LENGTHS.id;
  check("A document's id", id, isFine, `a string of 1 to ${MAX_LENGTHS.id} characters`);
}

export function checkLanguage(name: string, tag: unknown): void {
  const isFine = tag === undefined || (typeof tag === "string" && languageKey(tag) !== undefined);
  check(name, tag, isFine, "a language tag, such as en or pt-BR");
}
