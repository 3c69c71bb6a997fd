/** Reading one page of a site on its own: its lines, and what it declares. */
import type { Element, Document as Tree } from "domhandler";
import { textContent } from "domutils";
import type { KeptKind } from "../document.ts";
import { spellOut, weightsOf } from "./attributes.ts";
import { type Crumb, trailIn } from "./breadcrumbs.ts";
import { CAPTURED, captures, MAX_VALUE_LENGTH } from "./captures.ts";
import { type Content, type ContentOptions, contentFinder, isUnseen } from "./content.ts";
import { detailsOf, type Picture, pictureOf } from "./details.ts";
import { hiddenAmong } from "./hidden.ts";
import { type Landmarks, landmarksOf } from "./landmarks.ts";
import { ERROR_PATH } from "./layouts.ts";
import { type Line, linesOf } from "./lines.ts";
import { hasMark, isWhollyIgnored } from "./marks.ts";
import { closest, elementsOf, type Matcher, selector } from "./selectors.ts";
import { menuTrail } from "./sidebar.ts";
import { squeeze, textOf } from "./text.ts";

const SAMPLED_LINKS = 20;

export interface HtmlOptions extends ContentOptions {
  keep?: KeptKind[];
  /** The page whose unread parts are to be named. */
  inspected?: string;
}

/** What a page says that has its meaning only among the site's other pages. Addresses are as written. */
export interface PageHints {
  filters: [key: string, value: string][];
  sorts: [key: string, value: string][];
  /** Its breadcrumbs, and the way to it through the site's menu. */
  trail?: Crumb[];
  menu?: Crumb[];
  base?: string;
  up?: string;
  next?: string;
  home?: string;
  canonical?: string;
  version?: string;
  description?: string;
  keywords?: string;
  /** A sample of its links, the frame's too, which show how the site writes addresses. */
  hrefs?: string[];
  /** What was left out of it, though it may have been meant to be read. */
  omissions?: Omission[];
}

export type Omission = "hidden text" | "marks outside the content selector";

/** Text that is not indexed, and why. */
export interface Unread {
  text: string;
  reason: string;
}

export interface ParsedPage {
  /** Its `<title>`. */
  title: string;
  language?: string;
  lines: Line[];
  /** Whether its owner has said what its content is, so that none of it may be taken for frame. */
  isExplicit: boolean;
  details: ReturnType<typeof detailsOf>;
  /** The first `<h1>`, and a marked page's first picture: outside its text too, they stand for the page. */
  spare: { heading?: string; picture?: Picture; isMarked: boolean };
  boost: number;
  hints: PageHints;
  unread?: Unread[];
}

export type ReadResult = (ParsedPage | { dropped: string }) & { marksBody?: boolean };

const isTitle = selector("title:not(svg *)");

/** Makes a reader that gives a page's lines, or the reason why it has none. It may alter the tree. */
export function htmlReader({
  keep = [],
  inspected,
  ...options
}: HtmlOptions = {}): (tree: Tree, path: string) => ReadResult {
  const { isSkipped, findContent } = contentFinder(options);

  const read = (tree: Tree, path: string, landmarks: Landmarks): ReadResult => {
    const elements = elementsOf(tree.children);
    const dropped = DROPPED.find(({ kind, test }) => !keep.includes(kind) && test(elements, path));
    if (dropped) return { dropped: dropped.reason };
    const concealed = hiddenAmong(keep.includes("hidden") ? [] : elements);
    const content = findContent(tree, elements, landmarks.marked, concealed);
    if (!content) return { dropped: "nothing matches the content selector" };

    const { roots, isIgnored, isLeftOut, isSelected } = content;
    const marked = landmarks.marked.filter(isSelected);
    const isUnread = (element: Element) => isUnseen(element) || isIgnored(element) || concealed.has(element);
    const titleElement = elements.find(isTitle);
    const isTitled = titleElement && !isSkipped(titleElement) && !closest(titleElement, isWhollyIgnored);
    const declared = {
      title: isTitled ? squeeze(textContent(titleElement)) : "",
      language: elements[0]?.attribs.lang,
      isExplicit: content.isExplicit,
      details: detailsOf(marked, isUnread),
      spare: spareOf(landmarks, content),
      hints: {
        filters: captures(marked, "filter", isUnread),
        sorts: captures(marked, "sort", isUnread),
        trail: trailIn(landmarks.trails, isIgnored),
        menu: menuTrail(elements, path, (element) => isSkipped(element) || isWhollyIgnored(element)),
        ...declaredIn(landmarks, isSelected),
        hrefs: sampleLinks(elements),
        omissions: omissionsOf(landmarks, content, concealed),
      },
      unread: path === inspected ? content.unread() : undefined,
    };
    spellOut(marked, isLeftOut);
    const { boost, weights } = weightsOf(landmarks.marked, roots);
    return {
      ...declared,
      boost,
      lines: linesOf(roots, { isSkipped: isLeftOut, isAside: content.isAside, weights }),
    };
  };

  return (tree, path) => {
    const landmarks = landmarksOf(tree, isSkipped);
    const marksBody = landmarks.marked.some((element) => hasMark(element, "body"));
    return { ...read(tree, path, landmarks), marksBody };
  };
}

function spareOf(
  { headlinesAndImages: all, marked }: Landmarks,
  { isInside, isBeside, isLeftOut }: Content,
): ParsedPage["spare"] {
  const headline = all.find((element) => element.name === "h1" && (isInside(element) || isBeside(element)));
  const pictures = (marked.length > 0 ? all : [])
    .slice(headline ? all.indexOf(headline) : 0)
    .filter((element) => element.name === "img" && (isInside(element) || (headline && isBeside(element))));
  return {
    heading: headline && textOf(headline.children, isLeftOut),
    isMarked: marked.length > 0,
    picture: pictures.map(pictureOf).find((picture) => picture?.src),
  };
}

function omissionsOf({ marked }: Landmarks, content: Content, concealed: ReadonlySet<Element>): Omission[] {
  const omissions: Omission[] = [];
  if ([...concealed].some((element) => content.wouldHold(element) && textOf([element], isUnseen)))
    omissions.push("hidden text");
  if (
    marked.some((element) => CAPTURED.some((mark) => hasMark(element, mark)) && !content.isSelected(element))
  )
    omissions.push("marks outside the content selector");
  return omissions;
}

/** The first few links that may lead to another page of the site. */
function sampleLinks(elements: readonly Element[]): string[] {
  const hrefs = new Set<string>();
  for (const { name, attribs } of elements) {
    const href = name === "a" && attribs.href?.split(/[?#]/, 1)[0];
    if (href && !/^(mailto|javascript|tel|data):/i.test(href) && hrefs.add(href).size === SAMPLED_LINKS)
      break;
  }
  return [...hrefs];
}

const DECLARATIONS = [
  ["base", selector("base[href]"), "href"],
  ["up", selector("[rel~=up i], a[accesskey=u]"), "href"],
  ["next", selector("[rel~=next i], a[accesskey=n i]"), "href"],
  ["home", selector("[rel~=home i], a[accesskey=h]"), "href"],
  ["canonical", selector("link[rel~=canonical i]"), "href"],
  ["version", selector("meta[name=docusaurus_version], meta[name='docsearch:version']"), "content"],
] as const;
const SUMMARIES = [
  ["description", selector("meta[name=description i], meta[property='og:description']")],
  ["keywords", selector("meta[name=keywords i]")],
] as const;

function declaredIn({ declarations }: Landmarks, isSelected: Matcher): Partial<PageHints> {
  return Object.fromEntries([
    ...DECLARATIONS.map(([name, matches, attribute]) => [
      name,
      declarations.find(matches)?.attribs[attribute],
    ]),
    ...SUMMARIES.map(([name, matches]) => {
      const text = declarations.find((element) => matches(element) && isSelected(element))?.attribs.content;
      return [name, text && squeeze(text).slice(0, MAX_VALUE_LENGTH)];
    }),
  ]);
}

const isRobots = selector("meta[name=robots i]");
const isRefresh = selector("meta[http-equiv=refresh i]");

const DROPPED: { kind: KeptKind; reason: string; test(elements: Element[], path: string): boolean }[] = [
  {
    kind: "noindex",
    reason: "marked noindex",
    test: (elements) => says(elements, isRobots, /\b(noindex|none)\b(?<!:\s*none)/i),
  },
  // Without an address the page only reloads itself.
  { kind: "redirect", reason: "redirect", test: (elements) => says(elements, isRefresh, /[;,]\s*\S/) },
  { kind: "generated", reason: "error page", test: isErrorPage },
];

/** The site's, or that of a language's folder. Deeper down, a page of that name may be about the error. */
function isErrorPage(elements: readonly Element[], path: string): boolean {
  const [name, folder] = ERROR_PATH.exec(path.toLowerCase()) ?? [];
  return folder ? `${elements[0]?.attribs.lang?.toLowerCase()}-`.startsWith(`${folder}-`) : !!name;
}

function says(elements: readonly Element[], isMeta: Matcher, content: RegExp): boolean {
  return elements.some((element) => isMeta(element) && content.test(element.attribs.content ?? ""));
}

export function titleElementOf(tree: Tree): Element | null {
  return elementsOf(tree.children).find(isTitle) ?? null;
}
