import { readPages } from "../../src/node/indexer/pages/pages.ts";
import { folderOf } from "./cli.ts";
import { siteOf as memorySiteOf } from "./memory-site.ts";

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

/** Reads and indexes these files. `first` gives a query's first hit, with its best section's address as `link`. */
export async function searchedSite(files, options) {
  const site = siteOf(files, options);
  const { search } = await memorySiteOf(site.documents);
  const found = async (query) => (await search(query)).hits.map(({ id }) => id);
  const first = async (query, more) => {
    const [hit] = (await search(query, more)).hits;
    return hit && { ...hit, link: hit.sections[0].url };
  };
  return {
    ...site,
    search,
    found,
    first,
    reasons: Object.fromEntries(site.dropped.map(({ id, reason }) => [id, reason])),
  };
}
