import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { ENGLISH } from "../../../../src/ui/widget/labels/english.ts";
import { SEARCH } from "../../../../src/ui/widget/labels/language.ts";
import { translationFor } from "../../../../src/ui/widget/labels/widget-translations.ts";

test("every translation has a placeholder, and fills the same blanks as English", () => {
  const languages = readdirSync("src/ui/widget/labels/translations").map((name) => name.replace(".json", ""));
  expect(Object.keys(SEARCH).toSorted()).toEqual(languages.toSorted());
  const blanks = (labels) =>
    Object.fromEntries(Object.entries(labels).map(([name, text]) => [name, text.match(/\{\w+\}/g)]));
  for (const language of languages)
    expect([language, blanks(translationFor(language))]).toEqual([language, blanks(ENGLISH)]);
});
