import type { Analyser, Token } from "../analysis/analyser.ts";

/** A run of a query's tokens that the owner has given other words for. */
export interface Synonymy {
  first: number;
  end: number;
  others: string[];
}

export function synonymsIn(
  tokens: readonly Token[],
  groups: readonly string[][],
  analyser: Analyser,
): Synonymy[] {
  const termsOf = (tokens: readonly Token[]) => tokens.map(({ pieces }) => pieces[0]!.term);
  const typed = termsOf(tokens);
  return groups.flatMap((group) =>
    group.flatMap((member) => {
      const terms = termsOf(analyser.tokens(member));
      const first = typed.findIndex((_, at) => terms.every((term, offset) => typed[at + offset] === term));
      if (first < 0 || terms.length === 0) return [];
      return { first, end: first + terms.length, others: group.filter((other) => other !== member) };
    }),
  );
}
