import { expect, test } from "vitest";
import { revise } from "../../../../src/browser/collection/storage/revisions.ts";

const entry = (revision, version, firstDefault) => ({
  document: { id: "a", revision },
  version,
  firstDefault,
});
const [DEFAULT, OWN] = [entry(8, 8, 5), entry(8, 8, null)];
/** Written before entries and exports said whose a revision is. */
const [OLDER_DEFAULT, OLDER_OWN, OLDER_EXPORT] = [entry(8, 8), entry(50, 8), { version: 10 }];
const EXPORT = { version: 10, own: new Set() };

// The state's version is 10. Each row ends with the revision, and whether it is a default.
test.each([
  ["a new document", undefined, undefined, undefined, 11, true],
  ["the default that it has", 8, DEFAULT, undefined, 11, true],
  ["a default that it had before", 5, DEFAULT, undefined, 11, true],
  ["a number below its defaults", 2, DEFAULT, undefined, 2, false],
  ["a number above its defaults", 9, DEFAULT, undefined, 9, false],
  ["a string", "8", DEFAULT, undefined, "8", false],
  ["the app's own number again", 8, OWN, undefined, 8, false],
  ["an older entry's default", 8, OLDER_DEFAULT, undefined, 11, true],
  ["an older entry's own number", 50, OLDER_OWN, undefined, 50, false],
  ["none, over an older entry's higher number", undefined, OLDER_OWN, undefined, 51, true],
  ["an imported default above all so far", 40, DEFAULT, EXPORT, 40, true],
  ["an imported default below them", 9, undefined, EXPORT, 11, true],
  ["an imported number of the app's", 3, DEFAULT, { version: 10, own: new Set(["a"]) }, 3, false],
  ["an older export's number", 3, undefined, OLDER_EXPORT, 3, true],
  ["an older export's number below the default", 3, DEFAULT, OLDER_EXPORT, 11, true],
  ["an older export's time", 1.8e12, undefined, OLDER_EXPORT, 1.8e12, false],
])("%s", (_, given, earlier, restoring, expected, isDefault) => {
  const { version, revisions } = revise([{ id: "a", text: "", revision: given }], [earlier], 10, restoring);
  expect([revisions[0].revision, revisions[0].firstDefault !== null]).toEqual([expected, isDefault]);
  expect(version).toBeGreaterThanOrEqual(isDefault ? Math.max(11, expected) : 11);
});
