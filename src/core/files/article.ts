import render from "dom-serializer";
import { type AnyNode, type Element, isComment, isTag, type Document as Tree } from "domhandler";
import { textContent } from "domutils";
import { hiddenAmong } from "../documents/html/hidden.ts";
import { titleElementOf } from "../documents/html/html.ts";
import { ASIDE, CONTENT, FRAME } from "../documents/html/layouts.ts";
import { parseHtml } from "../documents/html/parse.ts";
import { closest, elementsOf, prune, selector } from "../documents/html/selectors.ts";
import { squeeze } from "../documents/html/text.ts";

const isUnshown = selector(
  [
    "head, title, meta, link, script, style, noscript, template:not([shadowrootmode]), iframe, inkling-search",
    ".headerlink, .header-anchor, .hash-link, .sr-only, .visually-hidden, .linenos, .line-numbers-wrapper",
  ].join(),
);
/** Unlike the indexer, a reader keeps tables of contents and links to the next page. */
const isClutter = selector(
  "select, textarea, button:not([aria-expanded], [role=tab], :is(h1, h2, h3, h4, h5, h6) *), " +
    "[role=search], [role=banner], [role=contentinfo], #table_of_contents, .navheader",
);
const isFrame = selector(
  `${FRAME}, ${ASIDE}, .breadcrumb, .breadcrumbs, .sphinxsidebar, .related, ul.docnav, body > p#title`,
);
const isControl = selector("button, select, option, textarea");
const isDrawing = selector("svg, object, embed");
/** Where a theme puts the article within its `<main>`. The first that a page has is shown. */
const layouts = [
  "main .vp-doc, main .theme-doc-markdown, .md-content__inner, main article.bd-article, [role=main] [itemprop=articleBody]",
  CONTENT,
].map(selector);
/** A smaller drawing without text is an icon, which needs the page's own styles. */
const MIN_FIGURE_WIDTH = 48;

export interface Article {
  title: string;
  /** Not sanitised. */
  html: string;
  /** The addresses that it links to or shows, as written. */
  references: string[];
  /** Whether it had text that no reader sees, which is left out. */
  hasHiddenText?: boolean;
}

export interface ArticleOptions {
  /** Whether it is a page of a site, whose frame is to go. Of any other file, all that can be seen stays. */
  hasFrame?: boolean;
  keepsHidden?: boolean;
}

/** A page without scripts, styles and comments. Its tabs are laid open, and every drawing becomes an `<img>`. */
export function articleOf(page: string, { hasFrame, keepsHidden }: ArticleOptions = {}): Article {
  const tree = parseHtml(page);
  const named = squeeze(textContent(titleElementOf(tree) ?? []));
  const all = elementsOf(tree.children);
  const concealed = hiddenAmong(all);
  if (keepsHidden) concealed.clear();
  const layout = hasFrame ? layouts.find((matches) => all.some(matches)) : undefined;
  const isSurplus = (element: Element) =>
    isUnshown(element) || (!!hasFrame && (isClutter(element) || (!layout && isFrame(element))));
  const hasHiddenText = [...concealed].some(
    (element) =>
      (!layout || closest(element, layout)) && !closest(element, isSurplus) && textContent(element).trim(),
  );
  const surplus = new Set<AnyNode>([...concealed, ...all.filter(isSurplus)]);
  prune(
    tree,
    (node) => isComment(node) || surplus.has(node) || (isTag(node) && isDrawing(node) && !toImage(node)),
  );

  const roots = layout ? outermost(tree, layout) : (all.find(({ name }) => name === "body")?.children ?? []);
  const elements = elementsOf(roots);
  for (const element of elements) {
    for (const name of ["style", "hidden", "popover"]) delete element.attribs[name];
    if (element.name === "template") element.name = "div";
    // The reader runs no scripts, so a control is only its text.
    if (isControl(element) || element.name === "dialog")
      element.name = element.name === "button" ? "span" : "div";
  }
  const heading = squeeze(textContent(elements.find(({ name }) => name === "h1") ?? []));
  return {
    title: heading || named,
    html: render(roots, { encodeEntities: "utf8" }).trim(),
    references: elements.flatMap(
      ({ name, attribs }) => (name === "a" ? attribs.href : name === "img" ? attribs.src : undefined) ?? [],
    ),
    hasHiddenText,
  };
}

function outermost(tree: Tree, matches: (element: Element) => boolean): Element[] {
  return elementsOf(tree.children).filter((element) => matches(element) && !closest(element.parent, matches));
}

/** Makes an `<img>` of a drawing, unless it is an icon. */
function toImage(drawing: Element): boolean {
  const { data, src, title = "" } = drawing.attribs;
  const source = drawing.name === "svg" ? inlineSource(drawing) : (data ?? src);
  if (source) Object.assign(drawing, { name: "img", attribs: { src: source, alt: title }, children: [] });
  return !!source;
}

function inlineSource(svg: Element): string | undefined {
  const hasText = elementsOf(svg.children).some(({ name }) => name === "text");
  if (!hasText && !(Number.parseFloat(svg.attribs.width ?? "") >= MIN_FIGURE_WIDTH)) return undefined;
  svg.attribs.xmlns = "http://www.w3.org/2000/svg";
  if (elementsOf(svg.children).some(({ attribs }) => attribs["xlink:href"]))
    svg.attribs["xmlns:xlink"] = "http://www.w3.org/1999/xlink";
  const markup = render(svg, { xmlMode: true });
  return `data:image/svg+xml,${encodeURIComponent(markup)}`;
}
