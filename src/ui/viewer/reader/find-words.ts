import { folded, type PageText } from "../../shared/find-passage.ts";

/** Written without spaces, or with its particles attached, so that a word may end anywhere. */
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u;
/** Two characters of one word. A capital starts a part of an identifier: `parseURL`, `URLParser`. */
const ONE_WORD = /^([\p{L}\p{M}][\p{Ll}\p{Lo}\p{M}]|\p{Lu}\p{Lu}(?!\p{Ll}{2})|\d\d)/u;
/** What may begin or end in the middle of a word. */
const INLINE = "a, abbr, b, code, em, i, ins, mark, s, small, span, strong, tt, u, var, wbr";
/** As in "watering". A short word takes less, or "cat" would be found in "catch". */
const LONGEST_ENDING = 3;

/** Wherever a page has a word, alone or with a short ending, from its start to its end. */
export function findWord(page: PageText, word: string): Range[] {
  const parts = folded(word).match(/[\p{L}\p{M}\p{N}]+/gu);
  if (!parts) return [];
  // A line's end may hyphenate it, and `dry-run` is also `dry_run`.
  const pattern = parts.map((part) => [...part].join("-?")).join("[^\\p{L}\\p{N}]{0,3}");
  const isUnspaced = UNSPACED.test(word);
  const longestEnding = Math.min(LONGEST_ENDING, Math.max(0, parts.join("").length - 2));
  const isInWord = (at: number) => {
    const [[before = " "], after] = [writtenFrom(page, at - 1), writtenFrom(page, at)];
    return ONE_WORD.test(before + after.join("")) && !UNSPACED.test(before + after[0]) && !isParted(page, at);
  };

  // Looking ahead, since a false match may overlap a true one.
  return [...page.text.matchAll(new RegExp(`(?=(${pattern}))`, "gu"))].flatMap(
    ({ index: start, 1: found }) => {
      let end = start + found!.length;
      // Scripts without case attach articles and prepositions in front.
      if (/^[\p{LC}\d]/u.test(found!) && isInWord(start)) return [];
      for (let at = start + 1; at < end && !isUnspaced; at++)
        if (page.text[at - 1] !== "-" && isParted(page, at)) return [];
      const lastEnd = end + longestEnding;
      while (end <= lastEnd && isInWord(end)) end++;
      return end <= lastEnd ? page.range(start, end) : [];
    },
  );
}

/** The next few characters as the page has them, from the one that a unit of its text was folded from. */
function writtenFrom(page: PageText, at: number): string[] {
  const [node, offset] = page.placeOf(at);
  return [...(node?.data.slice(offset, offset + 3) ?? "")];
}

/** Whether a space, a line break or the edge of a block stands before this unit of the page's text. */
function isParted(page: PageText, at: number): boolean {
  const [[node, start], [nextNode, end]] = [page.placeOf(at - 1), page.placeOf(at)];
  if (node === nextNode) return /[\s…]/.test(node!.data.slice(start, end));
  const between = page.range(at - 1, at + 1).cloneContents();
  return /\s/.test(between.textContent!) || !!between.querySelector(`:not(${INLINE})`);
}
