import { attempt } from "../../browser/storage/local-value.ts";
import type { Passage } from "../widget/passage/hand-over.ts";

export interface Found {
  /** The stretches of the excerpt that the page has. */
  passage: Range[];
  marks: Range[];
}

/** The indexer and the browser disagree on white space, so texts are compared without it. */
const IGNORED = /[\s\u200b\u00ad…]/g;
/** Fewer characters than this could be anywhere on the page by chance. */
const PROBE_LENGTH = 16;
/** Enough, beside a stretch that has been found. */
const NEAR_PROBE_LENGTH = 5;
/** How much the page may have in a passage that the indexer left out, such as a button's label. */
const MAX_GAP = 200;

/** Finds an excerpt in the page, at or after the anchor of its address. */
export function findPassage({ url, excerpt, marks }: Passage): Found | undefined {
  const page = new PageText(attempt(() => decodeURIComponent(new URL(url).hash.slice(1))) ?? "");
  const wanted = squeezed(excerpt);
  // A section may be only a heading.
  if (!wanted) return page.anchorText && { passage: [page.anchorText], marks: [] };
  const runs = align(wanted, page.text, page.anchorOffset) ?? align(wanted, page.text, 0);
  if (!runs) return undefined;
  return {
    passage: runs.map(({ start, end, shift }) => page.range(start + shift, end + shift)),
    marks: marks.flatMap((span) => {
      const [from, to] = span.map((offset) => squeezed(excerpt.slice(0, offset)).length) as [number, number];
      const run = runs.find(({ start, end }) => start <= from && to <= end);
      return run && from < to ? [page.range(from + run.shift, to + run.shift)] : [];
    }),
  };
}

/** `wanted.slice(start, end)` is in the page at `start + shift`. */
interface Run {
  start: number;
  end: number;
  shift: number;
}

/** The whole of `wanted` if the page has it, and otherwise those stretches of it that follow each other there. */
function align(wanted: string, text: string, from: number): Run[] | undefined {
  const whole = text.indexOf(wanted, from);
  if (whole >= 0) return [{ start: 0, end: wanted.length, shift: whole }];
  const runs: Run[] = [];
  for (let start = 0; start < wanted.length; start++) {
    const last = runs.at(-1);
    const probe = wanted.slice(start, start + (last ? NEAR_PROBE_LENGTH : PROBE_LENGTH));
    if (!last && probe.length < PROBE_LENGTH) break;
    const after = last ? last.end + last.shift : from;
    const found = (last ? text.slice(after, after + MAX_GAP) : text.slice(after)).indexOf(probe);
    if (found < 0) continue;
    const shift = after + found - start;
    let end = start + probe.length;
    while (end < wanted.length && wanted[end] === text[end + shift]) end++;
    runs.push({ start, end, shift });
    start = end - 1;
  }
  const [first] = runs;
  if (!first) return undefined;
  // An opening that was too short to be a probe.
  const opening = text.lastIndexOf(wanted.slice(0, first.start), first.shift);
  const isNear = first.start > 0 && opening >= Math.max(0, first.shift - MAX_GAP);
  return isNear ? [{ start: 0, end: first.start, shift: opening }, ...runs] : runs;
}

/** The page's text, hidden parts included, with a way back from an offset to a node. */
class PageText {
  text = "";
  anchorOffset = 0;
  private readonly nodes: { node: Text; offset: number }[] = [];

  constructor(anchor: string) {
    const target = anchor && (document.getElementById(anchor) ?? document.getElementsByName(anchor)[0]);
    const walker = document.createTreeWalker(
      document.body,
      NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT,
      (node) =>
        /^(script|style|noscript|nav)$/.test((node as Element).localName)
          ? NodeFilter.FILTER_REJECT
          : NodeFilter.FILTER_ACCEPT,
    );
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node === target) this.anchorOffset = this.text.length;
      if (!(node instanceof Text)) continue;
      this.nodes.push({ node, offset: this.text.length });
      this.text += squeezed(node.data);
    }
  }

  get anchorText(): Range | undefined {
    const { anchorOffset: start, nodes, text } = this;
    if (start === 0 || start === text.length) return undefined;
    return this.range(start, nodes.find(({ offset }) => offset > start)?.offset ?? text.length);
  }

  range(start: number, end: number): Range {
    const range = new Range();
    range.setStart(...this.placeOf(start));
    const [node, last] = this.placeOf(end - 1);
    range.setEnd(node, last + 1);
    return range;
  }

  private placeOf(at: number): [Text, number] {
    const { node, offset } = this.nodes.findLast(({ offset }) => offset <= at)!;
    let place = -1;
    for (let passed = offset; passed <= at; ) passed += squeezed(node.data[++place]!).length;
    return [node, place];
  }
}

function squeezed(text: string): string {
  return text.replace(IGNORED, "");
}
