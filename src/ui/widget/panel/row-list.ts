import { element, lineage, withAttributes } from "../../shared/dom.ts";
import type { Place } from "../history-entry.ts";

/** An option, or a group of them. */
export interface Row {
  key: string;
  draw(): HTMLElement;
}

/** The end counts as near when this many rows from it come into view. */
const NEAR_END_ROWS = 2;

/**
 * The listbox. Focus stays in the input. Once the visitor has pointed at a row, chosen it or scrolled to it,
 * that row and those above it are held: later stages reorder only what is beneath.
 */
export class RowList {
  readonly element = element("div", {
    id: "list",
    part: "list",
    role: "listbox",
    tabindex: "-1",
    hidden: "",
  });
  private rows: { key: string; node: HTMLElement }[] = [];
  private chosen: Element | undefined;
  private pointed: Node | undefined;
  /** Whether the rows are those of the text that is in the box. */
  private isFresh = false;
  private optionCount = 0;
  private readonly nearEnd: IntersectionObserver;

  constructor(
    private readonly input: HTMLInputElement,
    onNearEnd: () => void,
  ) {
    input.setAttribute("aria-controls", this.element.id);
    this.nearEnd = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && onNearEnd(),
    );
    // A pointer that merely rests where rows appear is not pointing at them.
    for (const type of ["pointermove", "pointerdown"]) {
      this.element.addEventListener(type, ({ target }) => {
        if (this.isFresh) this.pointed = target as Node;
      });
    }
    this.element.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType === "mouse") this.pointed = undefined;
    });
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
    // Puts a phone's keyboard away.
    this.element.addEventListener("touchmove", () => input.blur(), { passive: true });
  }

  get length(): number {
    return this.rows.length;
  }

  get isEmpty(): boolean {
    return this.rows.length === 0;
  }

  get isHeld(): boolean {
    return this.heldCount() > 0;
  }

  get place(): Place {
    const at = Math.max(
      0,
      this.rows.findIndex(({ node }) => this.topOf(node) + node.offsetHeight > 0),
    );
    const row = this.rows[at];
    const chosen = this.chosen?.getAttribute("href") ?? undefined;
    return { keys: this.rows.map(({ key }) => key), at, top: row ? this.topOf(row.node) : 0, chosen };
  }

  /** Goes by a row, since those above it need not be as tall as they were. */
  goTo({ at, top, chosen }: Place): void {
    const row = this.rows[at] ?? this.rows.at(-1);
    if (!row) return;
    this.choose(this.options().find((option) => option.getAttribute("href") === chosen));
    // Each takes as much of the way as it can.
    for (const pane of this.scrollsItself ? [this.element] : lineage(this.element))
      pane.scrollBy({ top: this.topOf(row.node) - top, behavior: "instant" });
  }

  positionOf(key: string): number {
    return this.rows.findIndex((row) => row.key === key);
  }

  /** Lets go of the rows, which stay in sight until the next are shown. */
  expectNew(): void {
    this.isFresh = false;
    this.pointed = undefined;
    this.choose(undefined);
    this.element.setAttribute("aria-busy", "true");
  }

  show(rows: readonly Row[], name: string): void {
    const held = this.heldCount();
    if (held === 0) this.element.scrollTop = 0;
    for (const { node } of this.rows.splice(held)) node.remove();
    withAttributes(this.element, { "aria-label": name, "aria-busy": undefined });
    this.isFresh = true;
    this.append(rows);
  }

  clear(): void {
    this.expectNew();
    this.show([], this.element.getAttribute("aria-label") ?? "");
  }

  /** Adds those that are not there yet. */
  append(rows: readonly Row[]): void {
    for (const { key, draw } of rows) {
      if (this.positionOf(key) >= 0) continue;
      this.rows.push({ key, node: this.element.appendChild(draw()) });
    }
    for (const option of this.options()) option.id ||= `option-${this.optionCount++}`;
    this.element.hidden = this.isEmpty;
    this.updateExpanded();
    this.nearEnd.disconnect();
    for (const { node } of this.rows.slice(-NEAR_END_ROWS)) this.nearEnd.observe(node);
  }

  /** Tells the input whether its list can be seen. */
  updateExpanded(): void {
    const isShown = this.element.getClientRects().length > 0;
    this.input.setAttribute("aria-expanded", String(isShown));
    if (!isShown) this.choose(undefined);
  }

  move(step: 1 | -1): void {
    // A row of the text before would be held above those of this one.
    if (!this.isFresh) return;
    const options = this.options();
    const at = options.indexOf(this.chosen as HTMLElement);
    this.choose(options.at(at < 0 && step < 0 ? -1 : (at + step) % options.length));
    this.chosen?.scrollIntoView({ block: "nearest" });
  }

  followChosen(keys: KeyboardEvent): boolean {
    const { chosen } = this;
    if (chosen) click(chosen, keys);
    return chosen !== undefined;
  }

  followFirst(keys?: KeyboardEvent): void {
    const [first] = this.options();
    if (first) click(first, keys);
  }

  /** On a results page it is the page that scrolls. */
  private get scrollsItself(): boolean {
    return getComputedStyle(this.element).overflowY !== "visible";
  }

  private topOf(row: Element): number {
    const origin = this.scrollsItself ? this.element.getBoundingClientRect().top : 0;
    return row.getBoundingClientRect().top - origin;
  }

  private options(): HTMLElement[] {
    return [...this.element.querySelectorAll<HTMLElement>("[role=option]")];
  }

  private choose(option: Element | undefined): void {
    this.chosen?.setAttribute("aria-selected", "false");
    this.chosen?.part.remove("chosen");
    option?.setAttribute("aria-selected", "true");
    option?.part.add("chosen");
    this.chosen = option;
    withAttributes(this.input, { "aria-activedescendant": option?.id });
  }

  private heldCount(): number {
    const isScrolled = () => this.element.scrollTop > 0 || this.element.getBoundingClientRect().top < 0;
    if (this.isFresh && isScrolled()) return this.rows.length;
    const holds = (node: Node) => [this.chosen, this.pointed].some((each) => each && node.contains(each));
    return this.rows.findLastIndex(({ node }) => holds(node)) + 1;
  }
}

/** With the modifiers that were held, which is how Ctrl-Enter opens a new tab. */
function click(option: Element, keys?: KeyboardEvent): void {
  const { ctrlKey, metaKey, shiftKey } = keys ?? {};
  option.dispatchEvent(
    new MouseEvent("click", { bubbles: true, cancelable: true, composed: true, ctrlKey, metaKey, shiftKey }),
  );
}

export const OPTION = { role: "option", tabindex: "-1", "aria-selected": "false" };
