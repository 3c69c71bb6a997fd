import { stemmer as stem } from "@orama/stemmers/spanish";

export { stopwords } from "@orama/stopwords/spanish";

/** Endings get back the accents by which the stemmer knows them. */
export const stemmer = (word: string): string =>
  stem(word.replace(/(?<=[aui]ci)on$/, "ón").replace(/(?<=\w{2}[aei]r)ia(?=[ns]?$)/, "ía"));
