import { compile, selectAll, selectOne } from "css-select";
import { type AnyNode, DomHandler, type Element, type Document as Tree } from "domhandler";
import { removeSubsets, textContent } from "domutils";
import { Parser } from "htmlparser2";
import { InklingError, messageOf } from "../errors.ts";
import type { Document } from "./document.ts";
import { CONTENT, FRAME, FURNITURE, GENERATED_INDEX, GENERATED_PATH } from "./layouts.ts";
import { linksIn } from "./links.ts";
import { MAX_HEADING_LENGTH, outline, squeeze } from "./outline.ts";

export const MAX_NESTING = 1000;

/** The kinds of page that are dropped unless asked for. */
export const DROPPED_KINDS = ["noindex", "redirect", "generated"] as const;
export type DroppedKind = (typeof DROPPED_KINDS)[number];

export interface HtmlOptions {
  /** Index only the elements that match this selector, and only the pages that have one. */
  content?: string;
  /** Leave out the elements that match this selector. */
  skip?: string;
  keep?: readonly DroppedKind[];
}

export type Reading = Omit<Document, "id" | "url"> | { dropped: string };

/** Makes a reader that gives a page's title and sections, or the reason why it has none. */
export function htmlReader({
  content,
  skip,
  keep = [],
}: HtmlOptions = {}): (tree: Tree, path: string) => Reading {
  const contents = (content ? [content] : CONTENT).map(selector);
  const isFurniture = selector(FURNITURE);
  const isFrame = selector(FRAME);
  const isSkipped = skip ? selector(skip) : () => false;

  return (tree, path) => {
    const kind = DROPPED_KINDS.find((kind) => !keep.includes(kind) && KINDS[kind].test(tree, path));
    if (kind) return { dropped: KINDS[kind].reason };

    const marked = contents.find((matches) => selectOne(matches, tree));
    if (content && !marked) return { dropped: "nothing matches the content selector" };
    const roots = marked ? removeSubsets(selectAll<AnyNode, Element>(marked, tree)) : tree.children;
    const kept = roots.filter((root) => !within(root, isSkipped));
    const isLeftOut = (element: Element) =>
      isSkipped(element) || (!marked?.(element) && isFurniture(element)) || (!marked && isFrame(element));
    const { heading, sections } = outline(kept, isLeftOut);
    if (!heading && sections.length === 0) return { dropped: "no text" };

    const titleElement = titleElementOf(tree);
    const title = titleElement && !isSkipped(titleElement) ? squeeze(textContent(titleElement)) : "";
    const language = selectOne<AnyNode, Element>("html", tree)?.attribs.lang;
    // A title often adds the site's name, and a heading a label: "git-add(1) Manual Page".
    const isBare = title && (!heading || heading.startsWith(`${title} `));
    return {
      title: isBare ? title.slice(0, MAX_HEADING_LENGTH) : heading || path,
      language,
      sections,
      links: linksIn(kept, isLeftOut),
    };
  };
}

const isGeneratedIndex = selector(GENERATED_INDEX);

const KINDS: Record<DroppedKind, { reason: string; test(tree: Tree, path: string): boolean }> = {
  noindex: {
    reason: "marked noindex",
    test: (tree) =>
      metaValues(tree, "[name=robots i]").some((value) => /\b(noindex|none)\b(?<!:\s*none)/i.test(value)),
  },
  redirect: {
    reason: "redirect",
    // Without an address the page only reloads itself; inside <noscript> it only moves readers without scripts.
    test: (tree) =>
      metaValues(tree, "[http-equiv=refresh i]:not(noscript *)").some((value) => /[;,]\s*\S/.test(value)),
  },
  generated: {
    reason: "generated index or error page",
    test: (tree, path) => GENERATED_PATH.test(path) || selectOne(isGeneratedIndex, tree) !== null,
  },
};

export function titleElementOf(tree: Tree): Element | null {
  return selectOne<AnyNode, Element>("title:not(svg *)", tree);
}

function metaValues(tree: Tree, filter: string): string[] {
  return selectAll<AnyNode, Element>(`meta${filter}`, tree).map((meta) => meta.attribs.content ?? "");
}

function within(node: AnyNode | null, matches: (element: Element) => boolean): boolean {
  return node !== null && "attribs" in node && (matches(node) || within(node.parent, matches));
}

function selector(css: string): (element: AnyNode) => boolean {
  try {
    return compile<AnyNode, Element>(css);
  } catch (error) {
    throw new InklingError("bad-input", `"${css}" is not a CSS selector: ${messageOf(error)}`);
  }
}

class NestingLimit extends DomHandler {
  override onopentag(name: string, attribs: Record<string, string>): void {
    if (this.tagStack.length > MAX_NESTING) {
      throw new InklingError("bad-input", `Its elements nest more than ${MAX_NESTING} deep.`);
    }
    super.onopentag(name, attribs);
  }
}

export function parseHtml(html: string): Tree {
  const handler = new NestingLimit(undefined, { withStartIndices: true, withEndIndices: true });
  // XHTML generators write `<a id="x"/>` and mean it.
  new Parser(handler, { recognizeSelfClosing: true }).end(html);
  return handler.root;
}
