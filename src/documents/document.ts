/** What search knows of a page, whatever format it came in. */
export interface Document {
  /** For a site, the file's path inside it. */
  id: string;
  /** Relative to the site's root, and percent-encoded. */
  url: string;
  title: string;
  language?: string;
  sections: Section[];
}

export interface Section {
  /** Outermost first, without the title. Empty for the text before the first heading. */
  headings: string[];
  /** The id to link to, or "" for the top of the page. */
  anchor: string;
  /** Plain text, with a line for each paragraph. */
  text: string;
}
