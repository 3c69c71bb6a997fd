import { stemmer as stem } from "@orama/stemmers/french";

export { stopwords } from "@orama/stopwords/french";

/** Endings get back the accents by which the stemmer knows them. */
export const stemmer = (word: string): string =>
  stem(
    word
      .replace(/(?<=\w{3})e(?=es?$)/, "é")
      .replace(/(?<=\w{3}it)e(?=s?$)/, "é")
      .replace(/(?<=\w{2}i)e(?=res?$)/, "è"),
  );
