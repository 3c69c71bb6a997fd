export function isEnglish(language: string): boolean {
  return /^en\b/i.test(language);
}

/** These stay in the index, since `while` and `not` are content in a manual; a query only weighs them less. */
export const ENGLISH_STOP_WORDS: ReadonlySet<string> = new Set(
  `a about an and any are as at be been but by can could did do does dont for from had has have how i if im in
  into is it its me my no not of on or our should so some than that the their them then there these they this
  those to too very was we were what when where which who why will with would you your`.split(/\s+/),
);

const VARIANTS: [RegExp, string][] = [
  [/(?<=\w{3})our/, "or"],
  [/(?<=\w{3})or(?!.*or)/, "our"],
  [/(?<=\w{3}[iy])s(?=e|ing|ation)/, "z"],
  [/(?<=\w{3}[iy])z(?=e|ing|ation)/, "s"],
  [/(?<=\w{2}t)re(?=s?$)/, "er"],
  [/(?<=\w{2}t)er(?=s?$)/, "re"],
];

/** How a word might be spelled on the other side of the Atlantic. Most guesses are no word at all. */
export function spellingVariants(word: string): string[] {
  return VARIANTS.map(([pattern, other]) => word.replace(pattern, other)).filter(
    (variant) => variant !== word,
  );
}
