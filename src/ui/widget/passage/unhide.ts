/** How far above a panel its row of tabs may be. */
const MAX_TAB_DISTANCE = 3;

/** Opens what hides an element, outermost first, by the means that a visitor or find-in-page would use. */
export function unhide(element: Element): void {
  if (element.parentElement) unhide(element.parentElement);
  if (element instanceof HTMLDetailsElement) element.open = true;
  if (element.getAttribute("hidden") === "until-found") {
    element.dispatchEvent(new Event("beforematch", { bubbles: true }));
    element.removeAttribute("hidden");
  }
  if (isHidden(element)) controlOf(element)?.click();
}

export function isShown(element: Element): boolean {
  return !isHidden(element) && (!element.parentElement || isShown(element.parentElement));
}

function isHidden(element: Element): boolean {
  const { display, visibility } = getComputedStyle(element);
  return display === "none" || visibility === "hidden";
}

/** The tab or button that names a panel, or else the tab or radio button in the same place of its row. */
function controlOf(panel: Element): HTMLElement | null | undefined {
  const id = CSS.escape(panel.id);
  const named =
    (id &&
      document.querySelector<HTMLElement>(
        `:is([role=tab], button)[aria-controls~="${id}"], [role=tab][href="#${id}"]`,
      )) ||
    document.getElementById(panel.getAttribute("aria-labelledby") ?? "")?.closest<HTMLElement>("[role=tab]");
  if (named) return named;

  const role = panel.getAttribute("role");
  const isAlike = (other: Element) =>
    role ? other.getAttribute("role") === role : other.localName === panel.localName;
  const panels = [...(panel.parentElement?.children ?? [])].filter(isAlike);
  let holder = panel.parentElement;
  for (let distance = 0; holder && distance < MAX_TAB_DISTANCE; distance++, holder = holder.parentElement) {
    const tabs = [...holder.querySelectorAll<HTMLElement>("[role=tab], :scope > input[type=radio]")].filter(
      (tab) => !panels.some((each) => each.contains(tab)),
    );
    if (tabs.length === panels.length) return tabs[panels.indexOf(panel)];
  }
  return undefined;
}
