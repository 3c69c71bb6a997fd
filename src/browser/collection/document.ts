import * as checks from "../../core/checks.ts";
import { FORMATS, type Format, MAX_TEXT_LENGTH } from "../../core/documents/document.ts";
import { checkMetadata, type Metadata, plainCopy } from "../../core/documents/metadata.ts";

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

const RULES: Record<keyof CollectionDocument, checks.Rule> = {
  id: checks.stringThat(
    `a string of 1 to ${MAX_LENGTHS.id} characters`,
    (id) => id !== "" && id.length <= MAX_LENGTHS.id,
  ),
  text: checks.anyString,
  title: checks.anyString,
  format: checks.oneOf(FORMATS),
  language: checks.languageTag,
  url: checks.stringThat(
    `a string of at most ${MAX_LENGTHS.url} characters`,
    (url) => url.length <= MAX_LENGTHS.url,
  ),
  metadata: checkMetadata,
  revision: checks.rule(
    "a string or a number",
    (value) => typeof value === "string" || Number.isFinite(value),
  ),
};
const textLength = checks.numberThat(
  `at most ${MAX_TEXT_LENGTH} characters`,
  (length) => length <= MAX_TEXT_LENGTH,
);

/** Checks a document, and copies it so that later changes to the caller's object do not count. */
export function checkedDocument(given: unknown): CollectionDocument {
  checks.anyObject("A document", given);
  const document = checks.withoutUnset(given as CollectionDocument);
  checkId(document.id);
  const nameOf = (field: string) => `The ${field} of ${JSON.stringify(document.id)}`;
  const unknown = (key: string) => `${nameOf(`field "${key}"`)} would not be stored. Put it in metadata.`;
  checks.checkFields(document, RULES, { nameOf, required: ["text"], unknown });
  textLength(nameOf("length"), document.text.length);
  return plainCopy(document);
}

export function checkId(id: unknown): void {
  RULES.id("A document's id", id);
}
