import { stemmer as stem } from "@orama/stemmers/arabic";

export { stopwords } from "@orama/stopwords/arabic";

/** The stemmer leaves the article on where a conjunction comes before it. */
export const stemmer = (word: string): string => stem(word.replace(/^[وف](?=ال.{2})/, ""));
