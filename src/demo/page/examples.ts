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
    lesson: "A model can only guess at a code. Keywords match it exactly, and their pages stay on top.",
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
    lesson: "Slips are mended from the site's own words, before any list is made.",
  },
];
