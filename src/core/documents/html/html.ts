/** Reading one page of a site: its content, title, links and the owner's attributes. */
import { DomHandler, type Element, type Document as Tree } from "domhandler";
import { textContent } from "domutils";
import { Parser } from "htmlparser2";
import { badInput } from "../../errors.ts";
import type { Document, KeptKind, Section } from "../document.ts";
import { hasMark, isWhollyIgnored, spellOut, weightsOf } from "./attributes.ts";
import { type Crumb, trailIn } from "./breadcrumbs.ts";
import { CAPTURED, captures } from "./captures.ts";
import { type ContentOptions, contentFinder } from "./content.ts";
import { detailsOf, leadingImage } from "./details.ts";
import { hiddenAmong } from "./hidden.ts";
import { type Landmarks, landmarksOf } from "./landmarks.ts";
import { GENERATED_INDEX, GENERATED_PATH, UNSEEN } from "./layouts.ts";
import { linksIn, sampleLinks } from "./links.ts";
import { MAX_HEADING_LENGTH, outline, squeeze, textOf } from "./outline.ts";
import { closest, elementsOf, type Matcher, selector } from "./selectors.ts";

export const MAX_NESTING = 1000;

const DROPPED_KINDS = ["noindex", "redirect", "generated"] as const;
type DroppedKind = (typeof DROPPED_KINDS)[number];

export interface HtmlOptions extends ContentOptions {
  keep?: KeptKind[];
}

/** What a page says that has its meaning only among the site's other pages. Addresses are as written. */
export interface PageHints {
  filters: [key: string, value: string][];
  sorts: [key: string, value: string][];
  trail?: Crumb[];
  base?: string;
  up?: string;
  home?: string;
  version?: string;
  /** A sample of its links, the frame's too, which show how the site writes addresses. */
  hrefs?: string[];
  /** What was left out of it, though it may have been meant to be read. */
  omissions?: Omission[];
}

export type Omission = "hidden text" | "marks outside the content selector";

export type ParsedPage = Omit<Document, "id" | "url"> & { hints: PageHints };
export type ReadResult = (ParsedPage | { dropped: string }) & { marksBody?: boolean };

const isUnseen = selector(UNSEEN);
const isTitle = selector("title:not(svg *)");

/** Makes a reader that gives a page's title and sections, or the reason why it has none. It may alter the tree. */
export function htmlReader({
  keep = [],
  ...options
}: HtmlOptions = {}): (tree: Tree, path: string) => ReadResult {
  const { isSkipped, findContent } = contentFinder(options);

  const read = (tree: Tree, path: string, landmarks: Landmarks): ReadResult => {
    const elements = elementsOf(tree.children);
    const kind = DROPPED_KINDS.find((kind) => !keep.includes(kind) && KINDS[kind].test(elements, path));
    if (kind) return { dropped: KINDS[kind].reason };
    const { concealed } = hiddenAmong(keep.includes("hidden") ? [] : elements);
    const content = findContent(tree, elements, landmarks.marked, concealed);
    if (!content) return { dropped: "nothing matches the content selector" };

    const { roots, isIgnored, isLeftOut, isBeside, isInside, isSelected } = content;
    const marked = landmarks.marked.filter(isSelected);
    const isUnread = (element: Element) => isUnseen(element) || isIgnored(element) || concealed.has(element);
    const hidesText = [...concealed].some(
      (element) => content.wouldHold(element) && textOf(element.children, isUnseen),
    );
    const omissions: Omission[] = [];
    if (hidesText) omissions.push("hidden text");
    const isValue = (element: Element) => CAPTURED.some((mark) => hasMark(element, mark));
    if (landmarks.marked.some((element) => isValue(element) && !isSelected(element)))
      omissions.push("marks outside the content selector");
    const headline = landmarks.headlinesAndImages.find(
      (element) => element.name === "h1" && (isInside(element) || isBeside(element)),
    );
    const image = leadingImage(
      landmarks,
      headline,
      (element) => isInside(element) || (!!headline && isBeside(element)),
    );
    const { title, defaultTitle, details } = detailsOf(marked, image, isUnread);
    const hints: PageHints = {
      filters: captures(marked, "filter", isUnread),
      sorts: captures(marked, "sort", isUnread),
      trail: trailIn(landmarks.trails, isIgnored),
      ...declaredIn(landmarks),
      hrefs: sampleLinks(elements),
      omissions,
    };
    // An owner's marks may keep the heading out of the text, though it still names the page.
    const spareHeading = landmarks.marked.length > 0 && headline ? textOf(headline.children, isLeftOut) : "";

    spellOut(marked, isLeftOut);
    const { boost, weights } = weightsOf(landmarks.marked, roots);
    const { heading, sections } = outline(roots, isLeftOut, undefined, weights);
    if (!heading && sections.length === 0) return { dropped: "no text" };
    if (title && heading && title !== heading) startWith(heading, sections);

    const titleElement = elements.find(isTitle);
    const isTitled = titleElement && !isSkipped(titleElement) && !closest(titleElement, isWhollyIgnored);
    const ownTitle = shorterName(isTitled ? squeeze(textContent(titleElement)) : "", heading || spareHeading);
    return {
      title: (title || ownTitle || defaultTitle)?.slice(0, MAX_HEADING_LENGTH) ?? path,
      language: elements.find(({ name }) => name === "html")?.attribs.lang,
      sections,
      links: linksIn(roots, isLeftOut),
      ...(Object.keys(details).length > 0 && { details }),
      ...(boost !== 1 && { boost }),
      hints,
    };
  };

  return (tree, path) => {
    const landmarks = landmarksOf(tree, isSkipped);
    const marksBody = landmarks.marked.some((element) => hasMark(element, "body"));
    return { ...read(tree, path, landmarks), marksBody };
  };
}

/** A title often adds the site's name, and a heading a label: "git-add(1) Manual Page". */
function shorterName(title: string, heading: string): string {
  return title && (!heading || heading.startsWith(`${title} `)) ? title : heading;
}

function startWith(line: string, sections: Section[]): void {
  const [first] = sections;
  if (first?.headings.length !== 0) return void sections.unshift({ headings: [], anchor: "", text: line });
  first.text = `${line}\n${first.text}`;
  for (const stretch of first.weighted ?? []) {
    stretch.start += line.length + 1;
    stretch.end += line.length + 1;
  }
}

const DECLARATIONS = [
  ["base", selector("base[href]"), "href"],
  ["up", selector("[rel~=up i], a[accesskey=u]"), "href"], // DocBook gives only a key
  ["home", selector("[rel~=home i], a[accesskey=h]"), "href"],
  ["version", selector("meta[name=docusaurus_version], meta[name='docsearch:version']"), "content"],
] as const;

function declaredIn({ declarations }: Landmarks): Partial<PageHints> {
  return Object.fromEntries(
    DECLARATIONS.map(([name, matches, attribute]) => [name, declarations.find(matches)?.attribs[attribute]]),
  );
}

const isGeneratedIndex = selector(GENERATED_INDEX);
const isRobots = selector("meta[name=robots i]");
// Inside <noscript> it only moves readers without scripts.
const isRefresh = selector("meta[http-equiv=refresh i]:not(noscript *)");

const KINDS: Record<DroppedKind, { reason: string; test(elements: Element[], path: string): boolean }> = {
  noindex: {
    reason: "marked noindex",
    test: (elements) => says(elements, isRobots, /\b(noindex|none)\b(?<!:\s*none)/i),
  },
  // Without an address the page only reloads itself.
  redirect: { reason: "redirect", test: (elements) => says(elements, isRefresh, /[;,]\s*\S/) },
  generated: {
    reason: "generated index or error page",
    test: (elements, path) => GENERATED_PATH.test(path) || elements.some(isGeneratedIndex),
  },
};

function says(elements: readonly Element[], isMeta: Matcher, content: RegExp): boolean {
  return elements.some((element) => isMeta(element) && content.test(element.attribs.content ?? ""));
}

export function titleElementOf(tree: Tree): Element | null {
  return elementsOf(tree.children).find(isTitle) ?? null;
}

class NestingLimit extends DomHandler {
  override onopentag(name: string, attribs: Record<string, string>): void {
    if (this.tagStack.length > MAX_NESTING) {
      throw badInput(`Its elements nest more than ${MAX_NESTING} deep.`);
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
