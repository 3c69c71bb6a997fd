import { type AnyNode, type Element, isTag, isText, type Text } from "domhandler";
import { findOne, prevElementSibling, textContent } from "domutils";
import type { Section } from "../document.ts";
import { SHOWN_AS_BLOCK } from "./layouts.ts";
import { selector } from "./selectors.ts";

export interface Outline {
  /** The heading that names the page, or "". */
  heading: string;
  sections: Section[];
}

/** Elements that do not end a word: `<b>un</b>safe` is one. */
const INLINE = new Set(
  `a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark q s samp small span strike strong
  sub sup time tt u var wbr`.split(/\s+/),
);
/** Elements that end a word but not the line. */
const SPACED = new Set(["td", "th", "img", "label"]);
const isShownAsBlock = selector(SHOWN_AS_BLOCK);
const PERMALINK_MARK = /^(?:[#¶§🔗⚓]\ufe0f?)?$/u;
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\uff01-\uff60]`;
const UNSPACED_WRAP = new RegExp(`(${UNSPACED})[ \\t\\r]*\\n\\s*(?=${UNSPACED})`, "gu");
/** An anchored definition ranks below every heading. */
const DEFINITION_LEVEL = 7;
/** Titles, headings and anchors are repeated in every chunk beneath them. */
export const MAX_HEADING_LENGTH = 300;

/** Reads elements into sections: one for each heading, and for each definition that can be linked to. */
export function outline(
  roots: readonly AnyNode[],
  isSkipped: (element: Element) => boolean,
  onText?: (node: Text) => void,
  weights?: ReadonlyMap<AnyNode, number>,
): Outline {
  const sections: Section[] = [];
  let pageHeading = "";
  let trail: { level: number; heading: string; anchor: string }[] = [];
  let text = "";
  /** Whether the open section has a heading that no kept section shows yet. */
  let fresh = false;
  let inHeading = false;
  /** Where in `text` each weight starts to apply. */
  let turns = [{ at: 0, weight: 1 }];

  const close = (keepEmpty: boolean) => {
    const lines = tidyLines(text);
    if (lines || (fresh && keepEmpty)) {
      const anchor = trail.findLast((step) => step.anchor)?.anchor ?? "";
      const weighted = stretchesOf(turns, text, lines);
      sections.push({
        headings: trail.map((step) => step.heading),
        anchor,
        text: lines,
        ...(weighted.length > 0 && { weighted }),
      });
    }
    text = "";
    turns = [{ at: 0, weight: turns.at(-1)!.weight }];
    fresh = false;
  };

  const open = (element: Element, level: number) => {
    const before = text;
    text = "";
    inHeading = true;
    visitAll(element.children);
    inHeading = false;
    const whole = squeeze(text);
    const heading = whole.slice(0, MAX_HEADING_LENGTH);
    text = before;
    if (!heading) return;
    const isFirst = !pageHeading && sections.length === 0 && trail.length === 0;
    if (isFirst && (level === 1 || namesDocBookPage(element))) {
      pageHeading = heading;
      // Text is traced to its source in order, so none may be joined across the heading.
      if (onText) close(false);
    } else if (level === DEFINITION_LEVEL && fresh && trail.at(-1)?.level === level && !before.trim()) {
      // Terms in a row share the definition that follows them.
      text += `${whole}\n`;
      return;
    } else {
      close(level <= (trail.at(-1)?.level ?? 0));
      trail = [...trail.filter((step) => step.level < level), { level, heading, anchor: anchorOf(element) }];
      fresh = true;
    }
    if (heading !== whole) text += `\n${whole}\n`;
  };

  const visitAll = (nodes: readonly AnyNode[], preformatted = false) => {
    for (const node of nodes) {
      if (isText(node)) {
        text += preformatted ? node.data.replaceAll("\r", "\n") : unwrap(node.data);
        onText?.(node);
      } else if (isTag(node) && !isSkipped(node) && !isPermalink(node, isSkipped)) {
        const weight = inHeading ? undefined : weights?.get(node);
        const outer = turns.at(-1)!.weight;
        if (weight) turns.push({ at: text.length, weight });
        visit(node, preformatted);
        if (weight) turns.push({ at: text.length, weight: outer });
      }
    }
  };

  const visit = (element: Element, preformatted: boolean) => {
    const level = inHeading ? 0 : levelOf(element);
    if (level) return open(element, level);
    const gap = gapAround(element);
    const outer = trail;
    text += gap;
    visitAll(element.children, preformatted || element.name === "pre");
    text += gap;
    // What follows a list of definitions belongs to the enclosing section again.
    if (element.name === "dl" && trail !== outer && trail.at(-1)?.level === DEFINITION_LEVEL) {
      close(true);
      trail = outer;
    }
  };

  visitAll(roots);
  close(true);
  return { heading: pageHeading, sections };
}

/** What a reader sees of these nodes, on one line. */
export function textOf(nodes: readonly AnyNode[], isSkipped: (element: Element) => boolean): string {
  const read = (node: AnyNode): string => {
    if (isText(node)) return node.data;
    if (!isTag(node) || isSkipped(node) || isPermalink(node, isSkipped)) return "";
    const gap = gapAround(node);
    return gap + node.children.map(read).join("") + gap;
  };
  return squeeze(nodes.map(read).join(""));
}

/** A hint of where a long word may break does not end the word. */
export function squeeze(text: string): string {
  return text
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}

/** Turns places in `raw` into stretches of `tidy`, which differs from it only in white space. */
function stretchesOf(turns: readonly { at: number; weight: number }[], raw: string, tidy: string) {
  if (turns.every(({ weight }) => weight === 1)) return [];
  let [from, to] = [0, 0];
  const starts = turns.map(({ at }) => {
    for (; from < at; from++) if (!/[\s\u200b]/.test(raw[from]!)) to = tidy.indexOf(raw[from]!, to) + 1;
    return to;
  });
  return turns
    .map(({ weight }, turn) => ({ start: starts[turn]!, end: starts[turn + 1] ?? tidy.length, weight }))
    .filter(({ start, end, weight }) => weight !== 1 && start < end);
}

/** In scripts without spaces, a line may be wrapped inside a word. */
function unwrap(text: string): string {
  return (/[\u0e00-\uffff]/.test(text) ? text.replace(UNSPACED_WRAP, "$1") : text).replaceAll("\n", " ");
}

function tidyLines(text: string): string {
  return text.split("\n").map(squeeze).filter(Boolean).join("\n");
}

function gapAround(element: Element): string {
  return INLINE.has(element.name) && !isShownAsBlock(element) ? "" : SPACED.has(element.name) ? " " : "\n";
}

/** From 1 to 6, or 0 for any other element. */
export function headingLevel({ name }: Element): number {
  return /^h[1-6]$/.test(name) ? Number(name[1]) : 0;
}

function levelOf(element: Element): number {
  if (element.name === "dt") return ownAnchor(element) ? DEFINITION_LEVEL : 0;
  if (!headingLevel(element)) return 0;
  // DocBook labels each aside with an <h3>, though the section goes on after it.
  const isLabel = /\b(note|tip|warning|caution|important)\b/.test(classOf(element.parent));
  return isLabel && !anchorOf(element) ? 0 : headingLevel(element);
}

/** DocBook titles a page with whatever level the section had in the book. */
function namesDocBookPage(heading: Element): boolean {
  return classOf(heading) === "title" || classOf(heading.parent) === "refnamediv";
}

function classOf(node: AnyNode | null): string {
  return (node && isTag(node) && node.attribs.class) || "";
}

function isPermalink(element: Element, isSkipped: (element: Element) => boolean): boolean {
  if (element.name !== "a" || !element.attribs.href?.includes("#")) return false;
  let shown = "";
  // Stops at the first word, since a link that is never closed holds the rest of the page.
  const isMark = (node: AnyNode): boolean => {
    if (isTag(node)) return isSkipped(node) || node.children.every(isMark);
    shown += textContent(node).replace(/[\s\u200b]+/g, "");
    return PERMALINK_MARK.test(shown);
  };
  return isMark(element);
}

function idOf(element: Element): string {
  const id = element.attribs.id || (element.name === "a" && element.attribs.name) || "";
  return id.length <= MAX_HEADING_LENGTH ? id : "";
}

/** DocBook's `indexterm` anchors only serve its back-of-book index. */
function ownAnchor(element: Element): string {
  const isTarget = (inner: Element) => idOf(inner) !== "" && classOf(inner) !== "indexterm";
  return idOf(element) || idOf(findOne(isTarget, element.children) ?? element);
}

/** The heading's own id, else that of an empty anchor just before it, or of the element that it begins. */
function anchorOf(heading: Element): string {
  const own = ownAnchor(heading);
  if (own) return own;
  for (let node = heading; ; node = node.parent) {
    let before = prevElementSibling(node);
    let marker = "";
    while (before && !textContent(before).trim()) {
      marker ||= ownAnchor(before);
      before = prevElementSibling(before);
    }
    if (before || !node.parent || !isTag(node.parent)) return marker;
    const id = idOf(node.parent) || marker;
    if (id) return id;
  }
}
