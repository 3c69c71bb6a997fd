/** A page while the site's template is being told from its content. */
import type { Definition } from "../../../core/documents/document.ts";
import type { ParsedPage } from "../../../core/documents/html/html.ts";
import type { ReadLine } from "../../../core/documents/html/outline.ts";

export interface DraftLink {
  href: string;
  text: string;
  /** The file of the site that it leads to, if any. */
  path?: string;
  anchor?: string;
}

export interface DraftLine extends ReadLine {
  links?: DraftLink[];
  /** Why it is not indexed, if it is not. */
  omitted?: string;
}

export interface Draft extends ParsedPage {
  id: string;
  lines: DraftLine[];
  /** The line that names the page. */
  headline?: DraftLine;
  /** The name that the page as a whole defines. */
  definition?: Omit<Definition, "at">;
  /** Why the whole page is not indexed, if it is not. */
  dropped?: string;
  /** The page that it names as canonical, and repeats. */
  copyOf?: string;
}

/** Those that are still taken for content, without the headline. */
export function keptLines({ lines, headline }: Draft): DraftLine[] {
  return lines.filter((line) => !line.omitted && line !== headline);
}

/** Text without its case, spaces and punctuation. */
export function lettersOf(text: string): string {
  // Unicode's classes take three times as long.
  return text.toLowerCase().replace(/[^ -~]/.test(text) ? /[^\p{L}\p{N}]+/gu : /[^a-z\d]+/g, "");
}

export function lengthOf(lines: readonly DraftLine[]): number {
  return lines.reduce((sum, { text }) => sum + text.length, 0);
}
