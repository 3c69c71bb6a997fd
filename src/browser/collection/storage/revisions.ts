/** A document's revision is the app's own, which is kept as it is, or a default, which rises with every write. */
import type { CollectionDocument } from "../document.ts";
import type { Entry } from "./database.ts";

export interface Revision {
  revision: string | number;
  firstDefault: number | null;
}

/** What is known of the revisions in an export. */
export interface Restoring {
  /** The state's version when the import began. No default was higher. */
  version: number;
  /** The ids of the documents whose numbers are the app's own. Older exports do not say. */
  own?: ReadonlySet<string>;
}

/** The revisions of a write's documents, which replace the `earlier` entries, and the state's version after it. */
export function revise(
  documents: readonly CollectionDocument[],
  earlier: readonly (Entry | undefined)[],
  versionBefore: number,
  restoring?: Restoring,
): { version: number; revisions: Revision[] } {
  const kept = documents.map((document, at) => keptOf(document, defaultsOf(earlier[at]), restoring));
  const passed = kept.map((each, at) =>
    each ? each.firstDefault !== null && each.revision : earlier[at]?.document.revision,
  );
  const version = 1 + passed.filter(couldBeDefault).reduce((a, b) => Math.max(a, b), versionBefore);
  const risen = (at: number) => ({
    revision: version,
    firstDefault: defaultsOf(earlier[at])?.first ?? version,
  });
  return { version, revisions: kept.map((each, at) => each ?? risen(at)) };
}

export function hasOwnNumber(entry: Entry): boolean {
  return couldBeDefault(entry.document.revision) && !defaultsOf(entry);
}

/** Nothing, where the document is to get a new default. */
function keptOf(
  { id, revision }: CollectionDocument,
  had: ReturnType<typeof defaultsOf>,
  restoring?: Restoring,
): Revision | undefined {
  if (revision === undefined) return undefined;
  const own = { revision, firstDefault: null };
  if (!couldBeDefault(revision) || restoring?.own?.has(id)) return own;
  // One that `get` gave has come back with the rest of the document.
  if (!restoring) return had && had.first <= revision && revision <= had.last ? undefined : own;
  const wouldFall = revision < (had?.last ?? 0) || (restoring.own && revision <= restoring.version);
  return wouldFall ? undefined : { revision, firstDefault: had?.first ?? revision };
}

/** The range of the defaults that a document has had, if it has one now. */
function defaultsOf(entry: Entry | undefined): { first: number; last: number } | undefined {
  if (!entry) return undefined;
  const { version, document } = entry;
  // An older entry does not say, and its default was its version.
  const { firstDefault = document.revision === version ? version : null } = entry;
  return firstDefault === null ? undefined : { first: firstDefault, last: document.revision as number };
}

/** Defaults count writes, so a time is none. */
function couldBeDefault(revision: unknown): revision is number {
  return Number.isInteger(revision) && (revision as number) > 0 && (revision as number) < 2 ** 30;
}
