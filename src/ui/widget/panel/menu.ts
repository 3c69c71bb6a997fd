import { element, fill, icon } from "../../shared/dom.ts";

const CHEVRON = "m5.5 8 4.5 4.5L14.5 8";

export interface Choice {
  value: string;
  label: string;
  count?: string;
  isChosen: boolean;
}

/** A named group of checkboxes or radio buttons that folds away. */
export class Menu {
  readonly element: HTMLDetailsElement;
  private readonly chosen = element("bdi");
  private readonly group: HTMLElement;
  private readonly inputs = new Map<string, { input: HTMLInputElement; text: HTMLElement }>();

  constructor(
    private readonly name: string,
    title: string,
    private readonly type: "checkbox" | "radio",
    onChange: (values: string[]) => void,
  ) {
    const summary = element("summary", { part: "chip" }, title, " ", this.chosen, icon(CHEVRON));
    this.group = element("div", { part: "choices", role: "group", "aria-label": title });
    this.element = element("details", { part: "menu" }, summary, this.group);
    this.group.addEventListener("change", () =>
      onChange([...this.inputs].filter(([, { input }]) => input.checked).map(([value]) => value)),
    );
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !this.floats) return;
      event.preventDefault();
      this.fold();
      summary.focus();
    });
    this.element.addEventListener("toggle", () => this.keepInside());
  }

  /** While it is in use, choices keep their places and the focus, and those that are gone stay with no count. */
  show(choices: readonly Choice[]): void {
    const isInUse = this.element.matches(":focus-within") || this.floats;
    if (!isInUse) {
      this.inputs.clear();
      fill(this.group);
    }
    this.dropCounts();
    for (const { value, label, count, isChosen } of choices) {
      const { input, text } = this.inputs.get(value) ?? this.add(value);
      input.checked = isChosen;
      fill(text, element("bdi", {}, label), " ", count && element("small", {}, count));
    }
    fill(this.chosen, choices.flatMap(({ isChosen, label }) => (isChosen ? label : [])).join(", "));
  }

  dropCounts(): void {
    for (const { text } of this.inputs.values()) text.querySelector("small")?.remove();
  }

  fold(): void {
    if (this.floats) this.element.open = false;
  }

  /** On a wide results page the menus have a column of their own. */
  openIfInColumn(): void {
    this.element.open = this.isInColumn;
  }

  private get isInColumn(): boolean {
    return getComputedStyle(this.group).position === "static";
  }

  private get floats(): boolean {
    return this.element.open && !this.isInColumn;
  }

  private add(value: string) {
    const input = element("input", { type: this.type, name: this.name, value });
    const text = element("span");
    this.group.append(element("label", {}, input, text));
    this.inputs.set(value, { input, text });
    return { input, text };
  }

  private keepInside(): void {
    this.group.style.translate = "";
    if (!this.floats) return;
    const own = this.group.getBoundingClientRect();
    const room = this.element.parentElement!.getBoundingClientRect();
    this.group.style.translate = `${Math.max(room.left - own.left, 0) + Math.min(room.right - own.right, 0)}px`;
  }
}
