/** A page as the lines that a reader sees: a paragraph, an item, a row, a heading or a block of code each. */
import { type AnyNode, type Element, isTag, isText, type Text } from "domhandler";
import { findOne, textContent } from "domutils";
import type { Section } from "../document.ts";
import { anchorOf, idOf, ownAnchor } from "./anchors.ts";
import { isDecoration, lineNumbersIn } from "./decoration.ts";
import { type Picture, pictureOf } from "./details.ts";
import type { Matcher } from "./selectors.ts";
import { headingLevel, INLINE, squeeze, unwrap } from "./text.ts";

export interface Line extends Pick<Section, "text" | "weighted"> {
  /** Its block's tag and first class, such as `h2.title`. */
  kind: string;
  /** Lines that flow together, as the plain paragraphs and lists of an article do, share this number. */
  box: number;
  /** The tag and first class of that box: its place in the template. */
  slot?: string;
  /** The same of the `<header>` or `<aside>` around it, where that may be part of the site's frame. */
  aside?: string;
  /** From 1 to 6 for a heading. An anchored term of a list of definitions has `TERM_LEVEL` plus its `depth`. */
  level?: number;
  /** For those, the id to link to. */
  anchor?: string;
  /** How many lists of definitions it is in. */
  depth?: number;
  /** The ids in it, and just before it. */
  ids?: string[];
  links?: { href: string; text: string }[];
  pictures?: Picture[];
  /** Whether it is a block of code, or else has some code in it. */
  code?: "block" | "inline";
}

export const TERM_LEVEL = 6;

export interface LineOptions {
  isSkipped: Matcher;
  isAside?: Matcher;
  weights?: ReadonlyMap<AnyNode, number>;
  /** Told of each text that is read, in order. */
  onText?(node: Text): void;
}

/** Elements that end a word but not the line. */
const SPACED = new Set(["td", "th", "img", "label", "math", "mfrac", "button"]);
/** Unless they have a class or an id, these are part of the text around them. */
const FLOWING = new Set(
  "p ul ol li dl dt dd pre blockquote table thead tbody tr h1 h2 h3 h4 h5 h6".split(" "),
);
const CODE = new Set(["code", "tt", "kbd", "samp"]);
const BADGE = /(badge|label|pill|chip|(^|[\s_-])tag)s?([\s_-]|$)/i;

export function linesOf(roots: readonly AnyNode[], options: LineOptions): Line[] {
  return new LineReader(options).read(roots);
}

class LineReader {
  private readonly lines: Line[] = [];
  private readonly numbering = new Set<Element>();
  private boxCount = 0;

  /** The line being read. */
  private text = "";
  /** Its last character. Asking `text` would flatten it each time. */
  private last = "";
  private ids: string[] = [];
  private links: { element: Element; text: string }[] = [];
  private pictures: Picture[] = [];
  private hasCode = false;
  /** Where in `text` each weight starts to apply. */
  private turns = [{ at: 0, weight: 1 }];

  /** Where the reader is. Within a `whole`, which is a heading or a block of code, no element starts a line. */
  private block: Element | undefined;
  private box = 0;
  private slot = "";
  private aside: string | undefined;
  private depth = 0;
  private link: Element | undefined;
  private whole: "heading" | "code" | undefined;
  private isInCode = false;

  constructor(private readonly options: LineOptions) {}

  read(roots: readonly AnyNode[]): Line[] {
    for (const root of roots) {
      this.visitAll([root]);
      this.endLine();
    }
    return this.lines;
  }

  private visitAll(nodes: readonly AnyNode[]): void {
    for (const node of nodes) {
      if (isText(node)) {
        this.add(this.whole === "code" ? node.data : unwrap(node.data));
        this.options.onText?.(node);
      } else if (!isTag(node)) {
        // A template's content.
        if ("children" in node) this.visitAll(node.children);
      } else if (!this.options.isSkipped(node)) {
        if (isDecoration(node) || this.numbering.has(node)) this.noteId(node);
        else this.visit(node);
      }
    }
  }

  private visit(element: Element): void {
    const weight = this.whole === "heading" ? undefined : this.options.weights?.get(element);
    const outer = this.turns.at(-1)!.weight;
    if (weight) this.turns.push({ at: this.text.length, weight });
    if (INLINE.has(element.name)) this.visitInline(element);
    else if (this.whole || isSpaced(element)) this.visitSpaced(element);
    else this.visitBlock(element);
    if (weight) this.turns.push({ at: this.text.length, weight: outer });
  }

  private visitSpaced(element: Element): void {
    const { name } = element;
    const gap = this.whole === "code" && !SPACED.has(name) ? "\n" : " ";
    const picture = name === "img" && pictureOf(element);
    if (picture) this.pictures.push(picture);
    this.add(gap);
    this.noteId(element);
    this.visitAll(element.children);
    this.add(gap);
  }

  private visitInline(element: Element): void {
    const { name, attribs, prev, next } = element;
    const { link, isInCode } = this;
    this.noteId(element);
    const isBadge = !isInCode && attribs.class !== undefined && BADGE.test(attribs.class);
    if (isBadge && this.whole === "heading" && isBesideHeading(element)) return;
    const isApart = isBadge || (!isInCode && prev && isTag(prev) && areApart(prev, element, this.last));
    if (isApart && /[\p{L}\p{N}]/u.test(this.last)) this.add(" ");
    if (name === "a" && attribs.href !== undefined) this.link = element;
    if (CODE.has(name)) this.hasCode = this.isInCode = true;
    this.visitAll(element.children);
    [this.link, this.isInCode] = [link, isInCode];
    if (isBadge && next && /^[\p{L}\p{N}]/u.test(textContent(next))) this.add(" ");
  }

  private visitBlock(element: Element): void {
    const { name, attribs } = element;
    const { block, box, slot, aside, depth, isInCode, link } = this;
    this.endLine();
    this.noteId(element);
    this.block = element;
    if (!FLOWING.has(name) || attribs.class || attribs.id)
      [this.box, this.slot] = [++this.boxCount, kindOf(element)];
    if (this.options.isAside?.(element)) this.aside ??= kindOf(element);
    if (name === "dl") this.depth++;
    this.link ??= overlayOf(element);
    const level = levelOf(element, depth);
    if (level) this.whole = "heading";
    else if (name === "pre") {
      [this.whole, this.isInCode] = ["code", true];
      for (const number of lineNumbersIn(element)) this.numbering.add(number);
    }
    if (!this.numbering.has(element)) this.visitAll(element.children);
    this.endLine(level);
    [this.block, this.box, this.depth, this.isInCode, this.whole] = [block, box, depth, isInCode, undefined];
    [this.link, this.slot, this.aside] = [link, slot, aside];
  }

  private add(text: string): void {
    this.text += text;
    this.last = text.at(-1) ?? this.last;
    if (!this.link) return;
    if (this.links.at(-1)?.element === this.link) this.links.at(-1)!.text += text;
    else this.links.push({ element: this.link, text });
  }

  private noteId(element: Element): void {
    const id = idOf(element);
    if (id) this.ids.push(id);
  }

  private endLine(level = 0): void {
    const { text: raw, block, turns } = this;
    if (!raw) return;
    const isCode = this.whole === "code";
    const text = isCode ? raw.split("\n").map(squeeze).filter(Boolean).join("\n") : squeeze(raw);
    if (text || this.pictures.length > 0) {
      const line: Line = { text, kind: block ? kindOf(block) : "", box: this.box, slot: this.slot };
      if (this.aside) line.aside = this.aside;
      if (level && text) Object.assign(line, { level, anchor: anchorOf(block!) });
      if (this.depth > 0) line.depth = this.depth;
      if (isCode || this.hasCode) line.code = isCode ? "block" : "inline";
      if (this.pictures.length > 0) line.pictures = this.pictures.splice(0);
      if (text && this.ids.length > 0) line.ids = this.ids.splice(0);
      if (this.links.length > 0)
        line.links = this.links.map(({ element, text }) => ({
          href: element.attribs.href!,
          text: squeeze(text),
        }));
      if (!level && turns.some(({ weight }) => weight !== 1)) line.weighted = stretchesOf(turns, raw, text);
      this.lines.push(line);
    }
    [this.text, this.links.length, this.hasCode] = ["", 0, false];
    if (turns.length > 1) this.turns = [{ at: 0, weight: turns.at(-1)!.weight }];
  }
}

/** A cell that holds blocks lays out the page, and is one itself. */
function isSpaced({ name, children }: Element): boolean {
  return SPACED.has(name) && !(name[0] === "t" && children.some(startsLine));
}

function startsLine(node: AnyNode): boolean {
  return isTag(node) && !INLINE.has(node.name) && !SPACED.has(node.name);
}

/** An empty link that is named for a card's heading is stretched over the card. */
function overlayOf(card: Element): Element | undefined {
  const link = card.children.findLast(isTag);
  const label =
    link?.name === "a" && link.children.length === 0 && link.attribs.href && link.attribs["aria-label"];
  const heading = label && findOne((inner) => headingLevel(inner) > 0, card.children);
  return heading && label.includes(squeeze(textContent(heading))) ? link : undefined;
}

function kindOf({ name, attribs }: Element): string {
  return attribs.class ? `${name}.${attribs.class.trim().split(/\s/, 1)[0]}` : name;
}

function levelOf(element: Element, depth: number): number {
  if (element.name === "dt") return ownAnchor(element) ? TERM_LEVEL + Math.max(1, depth) : 0;
  const level = headingLevel(element);
  // An aside may be labelled with a heading, though the section goes on after it.
  const isLabel =
    level &&
    /\b(note|tip|warning|caution|important)\b/.test((element.parent as Element).attribs?.class ?? "");
  return isLabel && !anchorOf(element) ? 0 : level;
}

/** Styles put a gap between two links in a row, and between two elements that each hold a word of their own. */
function areApart(before: Element, after: Element, last: string): boolean {
  if (before.attribs.href && after.attribs.href) return true;
  const [first] = after.children;
  if (first && isText(first) && /^\p{Sc}\d/u.test(first.data)) return true;
  return (
    !!before.attribs.class && /\p{Ll}/u.test(last) && !!first && isText(first) && /^\p{Lu}/u.test(first.data)
  );
}

/** Whether a heading's words are all on one side of it. */
function isBesideHeading(badge: Element): boolean {
  const words = (side: "prev" | "next") => {
    for (let node = badge[side]; node; node = node[side])
      if (!(isTag(node) && BADGE.test(node.attribs.class ?? "")) && /[\p{L}\p{N}]/u.test(textContent(node)))
        return true;
    return false;
  };
  return words("prev") !== words("next");
}

/** Turns places in `raw` into stretches of `tidy`, which differs from it only in white space. */
function stretchesOf(turns: readonly { at: number; weight: number }[], raw: string, tidy: string) {
  let [from, to] = [0, 0];
  const starts = turns.map(({ at }) => {
    for (; from < at; from++) if (!/[\s\u200b]/.test(raw[from]!)) to = tidy.indexOf(raw[from]!, to) + 1;
    return to;
  });
  return turns
    .map(({ weight }, turn) => ({ start: starts[turn]!, end: starts[turn + 1] ?? tidy.length, weight }))
    .filter(({ start, end, weight }) => weight !== 1 && start < end);
}
