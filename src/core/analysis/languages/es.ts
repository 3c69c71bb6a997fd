import { stemmer as stem } from "@orama/stemmers/spanish";

/** Orama's list also has nouns, such as "valor", "estado" and "trabajo". */
export const stopwords =
  `a al algo como con cual cuando de del desde donde e el ella ellos en entre era es esa ese
  eso esta este esto estos fue ha han hay la las le les lo los mas me mi muy ni no nos o para pero por porque puede
  puedo que quien se ser si sin sobre son su sus te tiene tu un una uno unos y ya yo`.split(/\s+/);

/** Endings get back the accents by which the stemmer knows them. */
export const stemmer = (word: string): string =>
  stem(word.replace(/(?<=[aui]ci)on$/, "ón").replace(/(?<=\w{2}[aei]r)ia(?=[ns]?$)/, "ía"));
