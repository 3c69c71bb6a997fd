/** A query of each kind that npm's manual can answer, with what it shows. */
export const EXAMPLES = [
  {
    kind: "Paraphrase",
    query: "get rid of a package",
    lesson: "The manual says “uninstall”. Keywords cannot know that, and meaning can.",
  },
  {
    kind: "Error code",
    query: "ERESOLVE",
    lesson: "A code means nothing to a model. Keywords match it exactly, and get most of the say.",
  },
  {
    kind: "Mix",
    query: "--omit=dev smaller production build",
    lesson:
      "Keywords hold on to the flag and meaning to the intent. Fusion favours the pages that both bring.",
  },
  {
    kind: "Typo",
    query: "pubilsh scoped pakage",
    lesson: "Slips are mended from the site's own words, before any list is made.",
  },
];
