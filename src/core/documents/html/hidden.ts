/** Text that a page holds and no reader sees. */
import { type AnyNode, type Element, isTag } from "domhandler";
import { prevElementSibling } from "domutils";
import { hasMark } from "./marks.ts";
import { closest, elementsOf } from "./selectors.ts";

const HIDING_STYLE = /(^|;)\s*(display\s*:\s*none|(content-)?visibility\s*:\s*(hidden|collapse))\s*(!|;|$)/i;
/** The names that CSS frameworks agree on, unless another class shows the element on some screens. */
const HIDING_CLASS = /(^|\s)(hidden|d-none|is-hidden)(\s|$)/;
const SHOWING_CLASS = /(^|\s)(\S+:!?(block|flex|grid|inline|table|contents|list-item)|d-\w+-(?!none)\w)/;
/** What scripts name the parts of a page that take turns at being shown. */
const PANEL_NAME =
  /(^|[^a-z])tab(s|bed|pane|panel|content|item|$|[^a-z])|accordion|collaps|spoiler|carousel|faq/i;
const CONTROL_ATTRIBUTES = ["aria-controls", "popovertarget", "data-target", "data-bs-target", "data-tab"];

/**
 * Those of a page's elements, given in order, that stay out of sight. What is hidden only until a reader or a script
 * opens it is not among them: tabs, accordions, and a page that fades in.
 */
export function hiddenAmong(elements: readonly Element[]): Set<Element> {
  const concealed = new Set(elements.filter(isHidden));
  if (concealed.size === 0) return concealed;

  const controlled = new Set(elements.flatMap(idsControlledBy));
  for (const element of concealed)
    if (isPanel(element, controlled) || isAskedFor(element)) concealed.delete(element);
  const mains = elements.filter(({ name, attribs }) => name === "main" || attribs.role === "main");
  const hearts = mains[0] ? mains : elements.flatMap(({ name, parent }) => (name === "h1" ? parent! : []));
  const coverOf = (heart: AnyNode) =>
    closest(heart, (outer) => concealed.has(outer) && outer.name !== "dialog");
  // A page that hides all of its content shows it with a script.
  if (hearts[0] && hearts.every(coverOf)) while (coverOf(hearts[0])) concealed.delete(coverOf(hearts[0])!);
  return concealed;
}

function isHidden({ name, attribs }: Element): boolean {
  if (attribs.hidden !== undefined) return true;
  if (name === "dialog") return attribs.open === undefined;
  return (
    attribs.popover !== undefined ||
    (attribs.style !== undefined && HIDING_STYLE.test(attribs.style)) ||
    (attribs.class !== undefined && HIDING_CLASS.test(attribs.class) && !SHOWING_CLASS.test(attribs.class))
  );
}

function idsControlledBy({ attribs }: Element): string[] {
  const isToggle = attribs.role === "tab" || attribs["aria-expanded"] || attribs["data-toggle"];
  const values = [...CONTROL_ATTRIBUTES.map((name) => attribs[name]), isToggle && attribs.href];
  return values.flatMap((value) => (value ? value.replace("#", "").split(/\s+/) : []));
}

function isPanel(element: Element, controlled: ReadonlySet<string>): boolean {
  const { name, attribs, parent } = element;
  if (name === "dialog" || /dialog$/.test(attribs.role ?? "")) return false;
  if (/^(html|body|dd)$/.test(name) || attribs.hidden?.toLowerCase() === "until-found") return true;
  // React streams what it has suspended into such an element, and then moves it into place.
  if (controlled.has(attribs.id!) || /^S:[\da-f]+$/.test(attribs.id ?? "")) return true;
  const isNamed = ({ attribs }: Element) => PANEL_NAME.test(`${attribs.role} ${attribs.class} ${attribs.id}`);
  if (isNamed(element)) return true;
  const before = prevElementSibling(element);
  const isToggle = (each: Element) => each.attribs["aria-expanded"] !== undefined;
  if (before && (elementsOf([before]).some(isToggle) || (before.name === "button" && isNamed(before))))
    return true;
  return (
    !!parent &&
    isTag(parent) &&
    /(^|\s)(tabs|tab-content|carousel|accordion)(\s|$)/.test(parent.attribs.class ?? "")
  );
}

/** An owner who gives hidden words a weight, or marks them as the body, wants them found. */
function isAskedFor(element: Element): boolean {
  return hasMark(element, "body") || hasMark(element, "weight") || hasMark(element, "index-attrs");
}
