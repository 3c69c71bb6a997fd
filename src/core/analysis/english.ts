import { stem } from "porter2";

export function isEnglish(language: string): boolean {
  return /^en\b/i.test(language);
}

/** Brings British and American spellings to one. The result need not be a word, only no other word. */
const SPELLINGS: [RegExp, string][] = [
  [/(?<=\w{3})our(?=s?$|ed|ing|ful|it|abl|al|hood|less)/, "or"],
  [/(?<=\w{3}[iy])z(?=e|ing|ation|abl)/, "s"],
  [/(?<=cen|me|li|thea|spec)tre?(?=s?$|ed$|ing$)/, "ter"],
  [/(?<=\w{2}log)ue(?=s?$)/, ""],
  [/(?<=(?:lic|def|off|pret)en)c(?=es?$|ed$|ing$)/, "s"],
  [/(?<=gram)me(?=s?$)/, ""],
  [/^grey/, "gray"],
  [/^artefact/, "artifact"],
];
const ANY_SPELLING = new RegExp(SPELLINGS.map(([pattern]) => pattern.source).join("|"));

export const ENGLISH = {
  stemmer(word: string): string {
    if (!/^[a-z]+$/.test(word)) return word;
    return stem(
      ANY_SPELLING.test(word) ? SPELLINGS.reduce((word, rule) => word.replace(...rule), word) : word,
    );
  },
  /** These stay in the index, since `while` and `not` are content in a manual; a query only weighs them less. */
  stopwords:
    `a about an and any are as at be been but by can could did do does dont for from had has have how i if im in
  into is it its me my no not of on or our should so some than that the their them then there these they this
  those to too very was we were what when where which who why will with would you your`.split(/\s+/),
};
