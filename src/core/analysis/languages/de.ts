import { stemmer as stem } from "@orama/stemmers/german";

export { stopwords } from "@orama/stopwords/german";

/** Umlauts are also spelled out. */
export const stemmer = (word: string): string => stem(word.replace(/(?<=[ao]|(?<![aeq])u)e/g, ""));
