import { selectAll, selectOne } from "css-select";
import render from "dom-serializer";
import { type AnyNode, Element, isComment, type Document as Tree } from "domhandler";
import { filter, removeElement, removeSubsets, replaceElement, textContent } from "domutils";
import { parseHtml, titleElementOf } from "../documents/html/html.ts";
import { CONTENT, FRAME } from "../documents/html/layouts.ts";
import { squeeze } from "../documents/html/outline.ts";

/** Unlike the indexer, a reader keeps tables of contents and links to the next page. */
const CLUTTER = [
  "head, title, meta, link, script, style, noscript, template, iframe, select, textarea, inkling-search",
  "button:not(h1 *, h2 *, h3 *, h4 *, h5 *, h6 *), [role=search], [role=banner], [role=contentinfo]",
  ".headerlink, .header-anchor, .hash-link, .sr-only, .visually-hidden, .linenos, .line-numbers-wrapper",
  "#table_of_contents, .navheader",
].join();
/** A smaller drawing without text is an icon, which needs the page's own styles. */
const MIN_FIGURE_WIDTH = 48;

export interface Article {
  title: string;
  /** Not sanitised. */
  html: string;
  /** The addresses that it links to or shows, as written. */
  references: string[];
}

/** A page's content without its site's frame, scripts, styles and comments. Every drawing becomes an `<img>`. */
export function articleOf(page: string): Article {
  const tree = parseHtml(page);
  const all = (selector: string, within: AnyNode | AnyNode[] = tree) =>
    selectAll<AnyNode, Element>(selector, within);
  const named = squeeze(textContent(titleElementOf(tree) ?? []));
  const marked = CONTENT.find((selector) => selectOne(selector, tree));
  for (const element of all(marked ? CLUTTER : `${CLUTTER}, ${FRAME}`)) removeElement(element);
  for (const comment of filter(isComment, tree.children)) removeElement(comment);
  replaceDrawings(tree, page);

  const roots = marked ? removeSubsets(all(marked)) : tree.children;
  for (const { attribs } of all("[style]", roots)) delete attribs.style;
  const heading = squeeze(textContent(all("h1", roots)[0] ?? []));
  return {
    title: heading || named,
    html: render(roots, { encodeEntities: "utf8" }).trim(),
    references: all("a[href], img[src]", roots).map(({ name, attribs }) =>
      name === "a" ? attribs.href! : attribs.src!,
    ),
  };
}

function replaceDrawings(tree: Tree, page: string): void {
  for (const element of selectAll<AnyNode, Element>("svg:not(svg *), object, embed", tree)) {
    const { data, src, title = "" } = element.attribs;
    const source = element.name === "svg" ? inlineSource(element, page) : (data ?? src);
    if (source) replaceElement(element, new Element("img", { src: source, alt: title }));
    else removeElement(element);
  }
}

/** From the page's own text, since the parser has lower-cased names such as `viewBox`. */
function inlineSource(svg: Element, page: string): string | undefined {
  if (!selectOne("text", svg) && !(Number.parseFloat(svg.attribs.width ?? "") >= MIN_FIGURE_WIDTH))
    return undefined;
  const namespace = svg.attribs.xmlns ? "" : ' xmlns="http://www.w3.org/2000/svg"';
  const markup = `<svg${namespace}${page.slice(svg.startIndex! + "<svg".length, svg.endIndex! + 1)}`;
  return `data:image/svg+xml,${encodeURIComponent(markup)}`;
}
