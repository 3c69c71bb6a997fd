import { describe, expect, test } from "vitest";
import { byLanguage } from "../../../../../src/node/indexer/bundle/page-languages.ts";
import { documentsOf, ENGLISH, GERMAN, RUSSIAN } from "../../../../support/memory-site.ts";

describe("a page's language", () => {
  const languagesOf = (pages, siteName) =>
    Object.fromEntries(
      Array.from(byLanguage(documentsOf(pages), siteName), ([key, all]) => [
        key,
        all.map(({ id }) => id).join(),
      ]),
    );

  test("is its lang, else its folder's name, else what its text looks like", () => {
    expect(
      languagesOf([
        { id: "de-DE/a", language: "fr-CA", text: GERMAN },
        { id: "de-DE/b", text: ENGLISH },
        { id: "c", text: RUSSIAN },
        { id: "d", text: ENGLISH },
      ]),
    ).toEqual({ fr: "de-DE/a", de: "de-DE/b", ru: "c", en: "d" });
    expect(languagesOf([ENGLISH], "de-DE")).toEqual({ de: "A" });
  });

  test("is not a folder's that only looks like one, and a page of a few words follows the site", () => {
    expect(languagesOf([{ id: "it/a", text: ENGLISH }])).toEqual({ en: "it/a" });
    expect(languagesOf([GERMAN, "Index"])).toEqual({ de: "A,B" });
  });
});
