/** Reading HTML, Markdown and text into documents, their sections and their chunks. */
import type { Metadata } from "./metadata.ts";

/** What a record's or a collection's text may be written in, and how long it may be. */
export const FORMATS = ["text", "markdown", "html"] as const;
export type Format = (typeof FORMATS)[number];
export const MAX_TEXT_LENGTH = 10_000_000;

/** What is left out of a bundle unless it is asked for. */
export const KEPT_KINDS = [
  "noindex",
  "redirect",
  "generated",
  "draft",
  "protected",
  "disallowed",
  "hidden",
] as const;
export type KeptKind = (typeof KEPT_KINDS)[number];

/** What search knows of a page, whatever format it came in. */
export interface Document {
  /** For a site, the file's path inside it. */
  id: string;
  /** Relative to the site's root, and percent-encoded. */
  url: string;
  title: string;
  /** As the page declares it. */
  language?: string;
  sections: Section[];
  /** The way to the page, outermost first, without the page itself. */
  breadcrumbs?: string[];
  /** What it can be filtered, counted and sorted by. */
  metadata?: Metadata;
  /** What is shown with it and can be searched for, such as an author. `image` is an address like `url`. */
  details?: Record<string, string>;
  /** Above 1 to rank higher, below 1 to rank lower. */
  boost?: number;
  /** Near-identical pages share a number from 1 up, and are shown once. */
  duplicateCluster?: number;
  /** The links in its content to other documents. */
  links?: Link[];
  /** Whether it is a record, and has no file. */
  isRecord?: true;
}

export interface Link {
  id: string;
  anchor: string;
  text: string;
}

/** The place that says what a name is. */
export interface Definition {
  /** Its qualifiers and then the name itself: `["os", "path", "join"]`. */
  name: string[];
  /** The id to link to, or "" for the top of the page. */
  anchor: string;
  /** The line that names it: the page's title, the section's heading, or the one that starts here in its text. */
  at: "title" | "heading" | number;
  /** How many links lead to it. */
  links: number;
}

export interface Section {
  /** Outermost first, without the title. Empty for the text before the first heading. */
  headings: string[];
  /** The id to link to, or "" for the top of the page. */
  anchor: string;
  /** Plain text, with a line for each paragraph. */
  text: string;
  /** Words that find it and are not shown: its pictures' descriptions, and the page's own. */
  unseenText?: string;
  definitions?: Definition[];
  /** Stretches of `text`, in order, whose words count more, or less, than the usual 1. */
  weighted?: { start: number; end: number; weight: number }[];
}
