/** The name that a page as a whole defines: a class, a module or a command. */
import { stepsOfName } from "../../../core/keyword/names.ts";
import { groupBy } from "../../../core/util/maps.ts";
import type { Citations } from "./citations.ts";
import type { Draft } from "./draft.ts";
import { CODE_NAME, citedIn, MAYBE_CODE_NAME, mentionsIn, spelledBy } from "./spelling.ts";

/** It is the name in the page's title that its file is named for, or that links call it by, where that is code. */
export function subjectsOf(
  pages: readonly Draft[],
  citations: ReadonlyMap<string, Citations>,
  hasMembers: (page: Draft) => boolean,
): Map<Draft, string[]> {
  const all = pages.flatMap((page) => {
    const path = page.id.replace(/(\/index)?\.\w+$/, "").split("/");
    const mentions = mentionsIn(page.title);
    const citation = citations.get(page.id)!.get("");
    const mention = spelledBy(path.pop()!, mentions) ?? citedIn(citation, mentions);
    if (!mention) return [];
    const { written, name, before, after } = mention;
    const steps = stepsOfName(written);
    const isCode = CODE_NAME.test(written) || after.startsWith("(");
    return {
      page,
      name,
      // Folders are named for packages and modules.
      steps: steps.length > 1 ? steps : [...path, name],
      // "Class #", "# Struct Reference".
      formula: `${before}#${after.replace(/<.*>/, "")}`,
      isCode,
      isLikely: isCode || MAYBE_CODE_NAME.test(written) || hasMembers(page),
      isCited: !!citedIn(citation, [mention]),
    };
  });
  const formulas = [...groupBy(all, ({ formula }) => formula).values()];
  const inCodeFormula = new Set(
    formulas
      .filter(
        (alike) => alike.length > 1 && 2 * alike.filter(({ isLikely }) => isLikely).length > alike.length,
      )
      .flat(),
  );
  const cited = new Set(all.filter(({ isCited }) => isCited).map(({ name }) => name));
  const subjects = all.filter((each) => {
    const { page, name, formula, isCode, isCited } = each;
    // "Uses of Class Path" only talks about what another page is.
    if (!isCited && cited.has(name)) return false;
    return (
      inCodeFormula.has(each) ||
      (isCited && hasMembers(page)) ||
      (isCode && (isCited || /^#(\(|$)/.test(formula)))
    );
  });
  return new Map(subjects.map(({ page, steps }) => [page, steps]));
}
