import { readPages } from "../../src/node/indexer/pages/pages.ts";
import { folderOf } from "./cli.ts";

/** Reads these files as a site. `pages` has each document by its path. */
export function siteOf(files, options = {}) {
  const site = readPages(folderOf(files), options);
  return {
    ...site,
    versions: Object.fromEntries(site.versions),
    pages: Object.fromEntries(site.documents.map((document) => [document.id, document])),
  };
}

/** The document that one page gives. */
export function documentOf(html, options) {
  return siteOf({ "page.html": html }, options).documents[0];
}

export function allText({ sections }) {
  return sections.map(({ text }) => text).join("|");
}

/** A section's weighted stretches, as pairs of text and weight. */
export function weightedIn({ text, weighted = [] }) {
  return weighted.map(({ start, end, weight }) => [text.slice(start, end).trim(), weight]);
}
