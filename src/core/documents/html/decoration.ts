/** What stands among a text's words and is none of them: marks, numbers, icons, readings and sources. */
import { type AnyNode, type Element, isTag, isText } from "domhandler";
import { textContent } from "domutils";
import { closest, selector } from "./selectors.ts";

const ALWAYS = new Set(["rt", "rp", "annotation", "annotation-xml"]);
const CLASS = new RegExp(
  `(^|\\s)(${[
    // Text for screen readers alone.
    "sr-only|visually-?hidden|screen-reader-text",
    // An icon font draws its names.
    "material-(icons|symbols)\\S*",
    "gutter|lnt?|line-?nos?|\\S*line-?numbers?-(wrapper|rows)|(\\S*-)?line-?number|\\S*-gutter",
    "footnote-(back)?ref(erence)?|reversefootnote",
    "mermaid",
  ].join("|")})(\\s|$)`,
  "i",
);
const PERMALINK = /^(?:[#¶§◆🔗⚓↩↑\ue000-\uf8ff][\ufe0e\ufe0f]?)?$/u;
const FOOTNOTE = /^\[?(?:\d{1,3}|[a-z]|[*†‡])\]?$/;
/** Longer than any mark. */
const MARK_LENGTH = 12;
const isScreenReaderText = selector(".sr-only, .visually-hidden, .screen-reader-text");

export function isDecoration(element: Element): boolean {
  const { name, attribs } = element;
  if (name === "a" && attribs.href?.includes("#") && isMarkLink(element)) return true;
  if (ALWAYS.has(name) || attribs.role === "doc-noteref" || attribs.role === "doc-backlink") return true;
  if (attribs["aria-hidden"] === "true" && (name === "span" || name === "i" || name === "a")) return true;
  const classes = attribs.class;
  if (!classes) return false;
  // A script replaces a formula's source with the formula.
  if (classes.includes("math") && /(^|\s)(math|arithmatex)(\s|$)/.test(classes))
    return /^\s*(\\[([]|\$|\\begin)/.test(textContent(element));
  return CLASS.test(classes);
}

/** A link to the very section that it stands in, or to a footnote and back. */
function isMarkLink(link: Element): boolean {
  let shown = "";
  // Stops at the first words, since a link that is never closed holds the rest of the page.
  const read = (node: AnyNode): boolean => {
    if (isText(node)) shown += node.data.replace(/[\s\u200b]+/g, "");
    else if (isTag(node) && node.name !== "svg" && !isScreenReaderText(node))
      return node.children.every(read);
    return shown.length <= MARK_LENGTH;
  };
  if (!read(link)) return false;
  if (PERMALINK.test(shown) || /^permalink$/i.test(shown)) return true;
  const isRaised = [link.parent, ...link.children].some((node) => node && isTag(node) && node.name === "sup");
  return isRaised && FOOTNOTE.test(shown);
}

/** The elements of a block of code that number its lines, whatever they are called. */
export function lineNumbersIn(code: Element): Element[] {
  const numbers: Element[] = [];
  let [isLineStart, lines] = [true, 0];
  const visit = (node: AnyNode): boolean => {
    if (isText(node)) {
      const [first = "", ...later] = node.data.split("\n");
      if ((isLineStart && first.trim()) || later.some((line) => line.trim())) return false;
      isLineStart = later.length > 0 || isLineStart;
    } else if (isTag(node)) {
      const [only] = node.children;
      if (node.name === "br" || node.name === "div") isLineStart = true;
      if (
        !isLineStart ||
        node.children.length > 1 ||
        !only ||
        !isText(only) ||
        !/^\s*\d+\s*$/.test(only.data)
      )
        return node.children.every(visit);
      const number = Number(only.data);
      if (numbers.length > 0 && number !== lines + 1) return false;
      [lines, isLineStart] = [number, only.data.endsWith("\n")];
      numbers.push(node);
    }
    return true;
  };
  if (code.children.every(visit) && numbers.length > 1) return numbers;
  const isColumn =
    closest(code, ({ name }) => name === "td")?.next && /^\s*1\n2\s[\d\s]*$/.test(textContent(code));
  return isColumn ? [code] : [];
}
