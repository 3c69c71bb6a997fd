/** The way to a page through its site's menu. */
import { type Element, isTag } from "domhandler";
import { prevElementSibling } from "domutils";
import { Addresses } from "../addresses.ts";
import type { Crumb } from "./breadcrumbs.ts";
import { isUnseen } from "./content.ts";
import { closest, elementsOf, type Matcher, selector } from "./selectors.ts";
import { textOf } from "./text.ts";

const MAX_LABEL_LENGTH = 80;
const MAX_CANDIDATES = 4;
const isMenu = selector(
  "nav, aside, [role=navigation], [class*=sidebar i], [id*=sidebar i], [class*=menu i]",
);
const isActive = selector(".current, .active, .is-active, .selected");

/** The labels of the groups that hold the link to the page itself, outermost first. */
export function menuTrail(
  elements: readonly Element[],
  path: string,
  isSkipped: Matcher,
): Crumb[] | undefined {
  const name = nameOf(path);
  const own = new Addresses([path]);
  const isOwn = (href: string) =>
    href.includes(name) && nameOf(href) === name && own.page(href, { id: path }) === path;
  const links = elements.filter(
    (element) =>
      element.name === "a" &&
      element.attribs.href !== undefined &&
      leadsHere(element, isOwn) &&
      !closest(element, isSkipped),
  );
  const trails = links.slice(0, MAX_CANDIDATES).map(trailTo);
  return trails.sort((a, b) => b.length - a.length).find(({ length }) => length > 0);
}

/** A page's last step, without an extension: the same in every link style. */
function nameOf(address: string): string {
  return /([^/]*?)(\/index)?(\.x?html?)?\/?$/.exec(address)![1]!;
}

function leadsHere(link: Element, isOwn: (href: string) => boolean): boolean {
  const { href = "", "aria-current": current } = link.attribs;
  if (current === "page") return true;
  if (href !== "" && href !== "#") return isOwn(href);
  let outer: Element | undefined = link;
  for (let steps = 0; outer && steps < 3; steps++, outer = parentOf(outer)) if (isActive(outer)) return true;
  return false;
}

function trailTo(link: Element): Crumb[] {
  const crumbs: Crumb[] = [];
  for (let node = link; closest(node.parent, isMenu) && !isLandmark(parentOf(node)); node = parentOf(node)!) {
    const label = labelOf(node);
    if (label) crumbs.unshift(label);
  }
  return crumbs;
}

/** A class such as `has-sidebar` may stand on the whole page. */
function isLandmark(element: Element | undefined): boolean {
  return !element || /^(body|main|article)$/.test(element.name);
}

/** What stands before an item or a list, and is not another like it. */
function labelOf(node: Element): Crumb | undefined {
  const isList = (element?: Element) => element?.name === "ul" || element?.name === "ol";
  // Some generators put a sub-list in an item of its own, after the item that it belongs to.
  const isSubList = node.name === "li" && isList(node.children.find(isTag));
  for (let before = prevElementSibling(node); before; before = prevElementSibling(before)) {
    const inner = elementsOf([before]);
    const links = inner.filter(({ name, attribs }) => name === "a" && attribs.href);
    const isPeer = kindOf(before) === kindOf(node) && links.length > 0 && !isSubList;
    if (isPeer || before.name === "input") continue;
    const text = textOf([before], isUnseen);
    if (!text) continue;
    const isLabel = links.length <= 1 && text.length <= MAX_LABEL_LENGTH && !inner.some(isList);
    return isLabel ? { text, href: links[0]?.attribs.href ?? "#" } : undefined;
  }
  return undefined;
}

function kindOf({ name, attribs }: Element): string {
  return name === "div" || name === "section" ? `.${attribs.class?.split(" ", 1)[0]}` : name;
}

function parentOf({ parent }: Element): Element | undefined {
  return parent && isTag(parent) ? parent : undefined;
}
