/** A query of each kind that npm's manual can answer, with what it shows. */
export const EXAMPLES = [
  {
    kind: "Paraphrase",
    query: "get rid of a package",
    lesson: "The manual says “uninstall”. Keywords cannot know that, and meaning can.",
  },
  {
    kind: "Error code",
    query: "EGLOBAL",
    lesson:
      "Keywords match a code exactly. Its pages stay on top, and what a model only guesses is left out.",
  },
  {
    kind: "Mix",
    query: "semver bump my release",
    lesson:
      "Keywords hold on to the jargon, and meaning to the intent. Fusion favours the pages that both bring.",
  },
  {
    kind: "Typo",
    query: "pubilsh scoped pakage",
    lesson: "Typos are corrected from the site's own words, before any list is made.",
  },
];
