import type { Config, ModelConfig } from "../../core/config.ts";
import type { Reporter } from "../io/reporter.ts";

/** A page that is not on disk. It is read as a file at that path would be. */
export interface SitePage {
  /** From the site's root, with forward slashes: `guide/index.html`. */
  path: string;
  html: string;
}

/** Anything else that search should find: a product, a video, a row of a database. */
export interface SiteRecord {
  /** Where its hit leads: a path from the site's root, or a whole `http(s)` address. */
  url: string;
  text: string;
  /** The format of `text`, which is plain by default. */
  format?: "text" | "markdown" | "html";
  /** By default, the text's opening heading. */
  title?: string;
  /** Names it in hits, pins and boosts. By default, its address from the site's root. */
  id?: string;
  language?: string;
  breadcrumbs?: string[];
  /** Shown with its hit, and searched. */
  details?: Record<string, string>;
  filters?: Record<string, string | string[]>;
  sorts?: Record<string, string | number>;
  /** Above 1 to rank higher, below 1 to rank lower. */
  boost?: number;
}

type Source<Item> = Iterable<Item> | AsyncIterable<Item>;

/** Paths on disk start at the working folder. */
export interface IndexOptions extends Config {
  /** Each replaces any file of the site that has its path. */
  pages?: Source<SitePage>;
  records?: Source<SiteRecord>;
  /** Gets the notes and progress that would go to standard error. Its `signal` stops the run. */
  reporter?: Reporter;
}

export interface IndexResult {
  /** How many pages and records were indexed. */
  pages: number;
  dropped: { id: string; reason: string }[];
  /** The bundle's folder. */
  output: string;
  /** Whether the time budget ran out, so that the bundle has keyword search only. */
  outOfTime: boolean;
  /** What the command would print. */
  summary: string;
}

export type ModelOptions = ModelConfig & Pick<IndexOptions, "reporter">;
