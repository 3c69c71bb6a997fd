import picomatch from "picomatch";
import type { Config } from "../../../core/config.ts";
import type { Document } from "../../../core/documents/document.ts";
import { badInput } from "../../../core/errors.ts";
import type { Curated } from "../../../core/format/manifest.ts";

/** What an owner says about ranking. Pages are named by their paths in the site. */
export type Curation = Pick<Config, "synonyms" | "boosts" | "pins">;

/** A pin that leads nowhere is a mistake that no visitor would report. */
export function checkPins(documents: readonly Document[], { pins = {} }: Curation): void {
  const ids = new Set(documents.map(({ id }) => id));
  for (const [query, pages] of Object.entries(pins)) {
    const missing = [pages].flat().find((id) => !ids.has(id));
    if (missing !== undefined) {
      throw badInput(
        `The pin for "${query}" names ${missing}, which is not an indexed page. Give its path in the site, such as ${documents[0]?.id}.`,
      );
    }
  }
}

/** What a segment of these pages needs of it, and of the pages' own markup, if anything. */
export function curatedOf(
  documents: readonly Document[],
  { synonyms = [], boosts = {}, pins = {} }: Curation,
): Curated | undefined {
  const curated: Curated = { synonyms, pins: [], boosts: {}, families: {} };
  const patterns = Object.entries(boosts).map(([pattern, boost]) => ({ matches: picomatch(pattern), boost }));
  for (const [page, { id, boost: own = 1, duplicateCluster }] of documents.entries()) {
    const boost = patterns.reduce((product, { matches, boost }) => product * (matches(id) ? boost : 1), own);
    if (boost !== 1) curated.boosts[page] = boost;
    if (duplicateCluster) curated.families[page] = duplicateCluster;
  }
  const pageOf = new Map(documents.map(({ id }, page) => [id, page]));
  for (const [query, ids] of Object.entries(pins)) {
    for (const [place, id] of [ids].flat().entries())
      if (pageOf.has(id)) curated.pins.push([query, pageOf.get(id)!, place]);
  }
  return Object.values(curated).some((part) => Object.keys(part).length > 0) ? curated : undefined;
}
