import type { Excerpt } from "inkling-search";

export interface Found {
  /** The stretches of the excerpt that the page has. */
  passage: Range[];
  marks: Range[];
}

/** Fewer characters than this could be anywhere on the page by chance. */
const PROBE_LENGTH = 16;
/** Enough, beside a stretch that has been found. */
const NEAR_PROBE_LENGTH = 5;
/** How much the page may have in a passage that the indexer left out, such as a button's label. */
const MAX_GAP = 200;

/** Finds an excerpt in a page, at or after its anchor if it is there. */
export function findPassage(page: PageText, { excerpt, marks }: Excerpt): Found | undefined {
  const wanted = folded(excerpt);
  if (!wanted) return undefined;
  const overlaps = align(wanted, page.text, page.anchorOffset) ?? align(wanted, page.text, 0);
  if (!overlaps) return undefined;
  const inPage = (at: number) =>
    overlaps.flatMap(({ start, end, shift }) => (start <= at && at < end ? at + shift : []));
  return {
    passage: overlaps.map(({ start, end, shift }) => page.range(start + shift, end + shift)),
    marks: marks.flatMap((span) => {
      const [from, to] = span.map((offset) => folded(excerpt.slice(0, offset)).length) as [number, number];
      const [[first], [last]] = [inPage(from), inPage(to - 1)];
      return from < to && first !== undefined && last !== undefined ? page.range(first, last + 1) : [];
    }),
  };
}

/** `wanted.slice(start, end)` is in the page at `start + shift`. */
interface Overlap {
  start: number;
  end: number;
  shift: number;
}

/** The whole of `wanted` if the page has it, and otherwise those stretches of it that follow each other there. */
function align(wanted: string, text: string, from: number): Overlap[] | undefined {
  const whole = text.indexOf(wanted, from);
  if (whole >= 0) return [{ start: 0, end: wanted.length, shift: whole }];
  const overlaps: Overlap[] = [];
  for (let start = 0; start < wanted.length; start++) {
    const last = overlaps.at(-1);
    const probe = wanted.slice(start, start + (last ? NEAR_PROBE_LENGTH : PROBE_LENGTH));
    if (!last && probe.length < PROBE_LENGTH) break;
    const after = last ? last.end + last.shift : from;
    const found = (last ? text.slice(after, after + MAX_GAP) : text.slice(after)).indexOf(probe);
    if (found < 0) continue;
    const shift = after + found - start;
    let end = start + probe.length;
    while (end < wanted.length && wanted[end] === text[end + shift]) end++;
    overlaps.push({ start, end, shift });
    start = end - 1;
  }
  const [first] = overlaps;
  if (!first) return undefined;
  // An opening that was too short to be a probe.
  const opening = text.lastIndexOf(wanted.slice(0, first.start), first.shift);
  const isNear = first.start > 0 && opening >= Math.max(0, first.shift - MAX_GAP);
  return isNear ? [{ start: 0, end: first.start, shift: opening }, ...overlaps] : overlaps;
}

/** The folded text under a node, hidden parts included, with a way back from an offset to the page. */
export class PageText {
  text = "";
  anchorOffset = 0;
  /** For each unit of `text`. */
  private readonly nodes: Text[] = [];
  private readonly offsets: number[] = [];

  constructor(root: Node, anchor?: Node | null) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT, (node) =>
      /^(script|style|noscript|nav)$/.test((node as Element).localName)
        ? NodeFilter.FILTER_REJECT
        : NodeFilter.FILTER_ACCEPT,
    );
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node === anchor) this.anchorOffset = this.text.length;
      if (!(node instanceof Text)) continue;
      let offset = 0;
      for (const character of node.data) {
        this.text += foldedCharacter(character);
        while (this.nodes.length < this.text.length) {
          this.nodes.push(node);
          this.offsets.push(offset);
        }
        offset += character.length;
      }
    }
  }

  /** The first text from the anchor on, such as a heading. */
  get anchorText(): Range | undefined {
    const { anchorOffset: start, nodes } = this;
    return start > 0 && nodes[start] ? this.range(start, nodes.lastIndexOf(nodes[start]) + 1) : undefined;
  }

  /** Where a unit of `text` comes from. Beyond its ends there is no node. */
  placeOf(at: number): [node: Text | undefined, offset: number] {
    return [this.nodes[at], this.offsets[at] ?? 0];
  }

  range(start: number, end: number): Range {
    const [node, last] = [this.nodes[end - 1]!, this.offsets[end - 1]!];
    const range = new Range();
    range.setStart(this.nodes[start]!, this.offsets[start]!);
    range.setEnd(node, last + String.fromCodePoint(node.data.codePointAt(last)!).length);
    return range;
  }
}

const FOLDED = new Map<string, string>();

/** White space, case and ligatures differ between an excerpt and its page. */
function foldedCharacter(character: string): string {
  if (!FOLDED.has(character)) {
    const plain = character
      .replace(/[\s\u200b\u00ad…]/, "")
      .normalize("NFKD")
      .toLowerCase();
    FOLDED.set(character, plain.replace("ς", "σ"));
  }
  return FOLDED.get(character)!;
}

export function folded(text: string): string {
  return Array.from(text, foldedCharacter).join("");
}
