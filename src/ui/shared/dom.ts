/** What is falsy is left out. */
export type Child = Node | string | false | undefined;

/** Makes an element. Strings among the children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | undefined> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(withAttributes(document.createElement(tag), attributes), ...children);
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...(children.filter(Boolean) as (Node | string)[]));
  return parent;
}

/** Leaves equal content alone, since a button in it may have the focus. */
export function replace(parent: HTMLElement, content: Child[]): void {
  const next = element("div", {}, ...content);
  if (!next.textContent.trim()) fill(parent);
  else if (next.textContent !== parent.textContent) fill(parent, ...next.childNodes);
}

export function button(part: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", { type: "button", part }, ...children);
  made.addEventListener("click", onClick);
  return made;
}

/** A line drawing on a grid of 20 by 20. */
export function icon(path: string): SVGElement {
  const draw = (tag: string, attributes: Record<string, string>) =>
    withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  return fill(draw("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }), draw("path", { d: path }));
}

/** A constructed sheet is allowed under a policy that forbids inline styles. */
export function adoptStyles(root: DocumentOrShadowRoot, css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  return sheet;
}

/** An element and all that is around it, innermost first. */
export function lineage(inner: Element | undefined): Element[] {
  return inner
    ? [inner, ...lineage(inner.parentElement ?? (inner.parentNode as ShadowRoot | null)?.host)]
    : [];
}

/** Safari ends the composition before it sends the key that ended it, which then has only this code. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** An attribute's space-separated values, if it is set. */
export function listIn(owner: Element, attribute: string): string[] | undefined {
  return owner.getAttribute(attribute)?.split(/\s+/).filter(Boolean);
}

/** Also for ARIA, whose properties Firefox lacks before version 119. What is undefined is removed. */
export function withAttributes<Made extends Element>(
  made: Made,
  attributes: Record<string, string | undefined>,
): Made {
  for (const [name, value] of Object.entries(attributes))
    if (value === undefined) made.removeAttribute(name);
    else made.setAttribute(name, value);
  return made;
}
