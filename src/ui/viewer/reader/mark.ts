import type { Route } from "../route.ts";

/** How much of a passage's start is enough, where the index and the page disagree about the rest. */
const OPENING_LETTERS = 30;

/** Highlights a hit's passage and words in `root`, and returns the passage, looked for from `anchor` on. */
export function markHit(root: Node, { text = "", words = "" }: Route, anchor?: Node): Range | undefined {
  clearMarks();
  if (!text && !words) return undefined;
  const letters = new Letters(root);
  const wanted = lettersOf(text);
  const from = anchor ? letters.offsetOf(anchor) : 0;
  const passage = [wanted, wanted.slice(0, OPENING_LETTERS)]
    .flatMap((part) => [letters.find(part, from)[0], letters.find(part, 0)[0]])
    .find(Boolean);
  const matches = words.split(" ").flatMap((word) => letters.find(lettersOf(word), 0).filter(startsWord));
  if (CSS.highlights) {
    CSS.highlights.set("passage", new Highlight(...(passage ? [passage] : [])));
    CSS.highlights.set("word", new Highlight(...matches.slice(0, 2000)));
  }
  return passage;
}

export function clearMarks(): void {
  CSS.highlights?.clear();
}

/** Spacing, punctuation, hyphenation and ligatures differ between an excerpt and its page. The letters do not. */
function lettersOf(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replaceAll("ς", "σ");
}

/** Scripts without case have no spaces to go by, or attach their particles. A capital starts a part of an identifier. */
function startsWord({ startContainer, startOffset }: Range): boolean {
  const pair = startContainer.textContent!.slice(Math.max(0, startOffset - 1), startOffset + 1);
  return startOffset === 0 || !/^(\p{LC}\p{Ll}|\p{Lu}\p{Lu}|\d\d)/u.test(pair);
}

/** The letters and digits under a node, each with its place. */
class Letters {
  private text = "";
  private readonly places: { node: Text; start: number; end: number }[] = [];

  constructor(root: Node) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const folded = new Map<string, string>();
    while (walker.nextNode()) {
      const node = walker.currentNode as Text;
      let start = 0;
      for (const character of node.data) {
        const letters = folded.get(character) ?? folded.set(character, lettersOf(character)).get(character)!;
        const place = { node, start, end: start + character.length };
        for (let count = letters.length; count > 0; count--) this.places.push(place);
        this.text += letters;
        start = place.end;
      }
    }
  }

  offsetOf(anchor: Node): number {
    return this.places.findIndex(
      ({ node }) => anchor.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
  }

  find(letters: string, from: number): Range[] {
    const ranges: Range[] = [];
    if (!letters) return ranges;
    for (
      let at = this.text.indexOf(letters, from);
      at >= 0;
      at = this.text.indexOf(letters, at + letters.length)
    ) {
      const [first, last] = [this.places[at]!, this.places[at + letters.length - 1]!];
      const range = new Range();
      range.setStart(first.node, first.start);
      range.setEnd(last.node, last.end);
      ranges.push(range);
    }
    return ranges;
  }
}
