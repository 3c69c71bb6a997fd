/** Which id a link to a heading should name. */
import { type Element, isTag } from "domhandler";
import { findOne, prevElementSibling, textContent } from "domutils";
import { headingLevel, MAX_HEADING_LENGTH } from "./text.ts";

/** A wrapper may hold this much before its heading: a date, or a link to the source. */
const MAX_LEAD_LENGTH = 80;

export function idOf({ name, attribs }: Element): string {
  const id = attribs.id || (name === "a" && attribs.name) || "";
  return id.length <= MAX_HEADING_LENGTH ? id : "";
}

/** Not an anchor for a back-of-book index, which changes with every build, nor the id of a drawing's part. */
export function ownAnchor(element: Element): string {
  const isTarget = (inner: Element) =>
    idOf(inner) !== "" && inner.attribs.class !== "indexterm" && !inner.namespace?.endsWith("svg");
  const target = findOne(isTarget, [element]);
  return target ? idOf(target) : "";
}

/** The heading's own id, else that of an empty anchor just before it, or of the element that it begins. */
export function anchorOf(heading: Element): string {
  const own = ownAnchor(heading);
  if (own) return own;
  for (let node = heading; ; node = node.parent) {
    let before = prevElementSibling(node);
    let marker = "";
    while (before && !headingLevel(before) && !textContent(before).trim()) {
      marker ||= ownAnchor(before);
      before = prevElementSibling(before);
    }
    if (!node.parent || !isTag(node.parent)) return marker;
    if (before) return marker || (isLead(before) ? idOf(node.parent) : "");
    const id = idOf(node.parent) || marker;
    if (id) return id;
  }
}

/** Whether this element and those before it are too slight to be a section of their own. */
function isLead(last: Element): boolean {
  let length = 0;
  for (let element: Element | null = last; element; element = prevElementSibling(element)) {
    length += textContent(element).trim().length + 1;
    if (length > MAX_LEAD_LENGTH || findOne((inner) => headingLevel(inner) > 0, [element])) return false;
  }
  return true;
}
