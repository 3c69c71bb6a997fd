import type { Excerpt, Hit } from "../search/results.ts";
import { element } from "./dom.ts";

/** The list of hits, and which of them the keyboard has chosen. Focus stays in the input. */
export class HitList {
  readonly element = element("div", {
    id: "hits",
    role: "listbox",
    "aria-label": "Search results",
    hidden: "",
  });
  private hits: Hit[] = [];
  /** A page rather than a position, since a later stage may move it. */
  private chosen: string | undefined;

  constructor(private readonly input: HTMLInputElement) {}

  show(hits: Hit[]): void {
    this.hits = hits;
    this.element.replaceChildren(...hits.map(rowOf));
    this.element.hidden = hits.length === 0;
    this.input.setAttribute("aria-expanded", String(hits.length > 0));
    this.choose(this.chosen);
  }

  choose(id: string | undefined): void {
    this.chosen = id;
    const position = this.position();
    for (const [at, row] of [...this.element.children].entries())
      row.setAttribute("aria-selected", String(at === position));
    if (position < 0) this.input.removeAttribute("aria-activedescendant");
    else this.input.setAttribute("aria-activedescendant", `hit-${position}`);
  }

  move(step: 1 | -1): void {
    const position = this.position();
    this.choose(this.hits.at(position < 0 && step < 0 ? -1 : (position + step) % this.hits.length)?.id);
    this.element.children[this.position()]?.scrollIntoView({ block: "nearest" });
  }

  /** Opens the chosen hit, or else the first. */
  follow(): void {
    (this.element.children[Math.max(0, this.position())] as HTMLElement | undefined)?.click();
  }

  private position(): number {
    return this.hits.findIndex(({ id }) => id === this.chosen);
  }
}

function rowOf(hit: Hit, position: number): HTMLElement {
  const { url, headings } = hit.sections[0]!;
  return element(
    "a",
    { id: `hit-${position}`, role: "option", href: url, tabindex: "-1", dir: "auto" },
    element("span", { class: "title" }, hit.title),
    ...(headings.length > 0 ? [element("span", { class: "section" }, headings.slice(-2).join(" › "))] : []),
    element("span", { class: "excerpt" }, ...marked(hit)),
  );
}

function marked({ excerpt, marks }: Excerpt): (Node | string)[] {
  const parts = marks.flatMap(([start, end], at) => [
    excerpt.slice(marks[at - 1]?.[1] ?? 0, start),
    element("mark", {}, excerpt.slice(start, end)),
  ]);
  return [...parts, excerpt.slice(marks.at(-1)?.[1] ?? 0)];
}
