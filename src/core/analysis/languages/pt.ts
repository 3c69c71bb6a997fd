import { stemmer as stem } from "@orama/stemmers/portuguese";

export { stopwords } from "@orama/stopwords/portuguese";

/** Endings get back the accents by which the stemmer knows them. */
export const stemmer = (word: string): string =>
  stem(
    word
      .replace(/c(?:ao|oes)$/, "ção")
      .replace(/oes$/, "ão")
      .replace(/ao$/, "ão")
      .replace(/encia(?=s?$)/, "ência"),
  );
