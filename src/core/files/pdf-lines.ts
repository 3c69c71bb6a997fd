/** A PDF stores glyphs where they are drawn. This gives them in the order in which they are read. */

/** What pdf.js calls a text item: its own characters are in reading order already. */
export interface DrawnText {
  str: string;
  dir: string;
  hasEOL: boolean;
  transform: number[];
}

/** Arabic's letters by their place in a word, and the radicals that fonts draw in place of Han characters. */
const GLYPH_FORMS = /[\ufb00-\ufdff\ufe70-\ufefc\u2e80-\u2fdf]+/g;

export function textOfItems(items: readonly DrawnText[]): string {
  return linesOf(items)
    .map((line) => line.map(({ str }) => str).join(""))
    .join("\n")
    .replace(GLYPH_FORMS, (forms) => forms.normalize("NFKC"));
}

export function linesOf<Item extends DrawnText>(items: readonly Item[]): Item[][] {
  const lines: Item[][] = [[]];
  for (const item of items) {
    lines.at(-1)!.push(item);
    if (item.hasEOL) lines.push([]);
  }
  return lines.map(inReadingOrder);
}

function inReadingOrder<Item extends DrawnText>(line: Item[]): Item[] {
  const lettersOf = (dir: string) =>
    line.flatMap((item) => (item.dir === dir && item.str.match(/\p{L}/gu)) || []).length;
  if (!line.some(({ dir }) => dir === "rtl")) return line;
  const isRtl = lettersOf("rtl") >= lettersOf("ltr");
  const items = line.toSorted((a, b) => (a.transform[4]! - b.transform[4]!) * (isRtl ? -1 : 1));
  // A stretch in the other direction is turned round, with the spaces and punctuation inside it.
  const hasDirection = ({ str }: DrawnText) => /[\p{L}\p{N}]/u.test(str);
  const isAgainst = (item: DrawnText) => (item.dir === "rtl" && /\p{L}/u.test(item.str)) !== isRtl;
  const ordered: Item[] = [];
  for (let at = 0; at < items.length; ) {
    let end = at + 1;
    if (hasDirection(items[at]!) && isAgainst(items[at]!)) {
      for (
        let next = end;
        next < items.length && (!hasDirection(items[next]!) || isAgainst(items[next]!));
        next++
      )
        if (hasDirection(items[next]!)) end = next + 1;
    }
    ordered.push(...items.slice(at, end).reverse());
    at = end;
  }
  return ordered;
}
