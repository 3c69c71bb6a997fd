import { stored } from "inkling-search/internal";
import { element, icon } from "../../shared/dom.ts";
import { bundlesOf } from "../attributes.ts";
import { OPTION, type Row } from "./row-list.ts";

const MAX_RECENT = 5;
const CLOCK = "M10 5.5V10l3 2m5-2a8 8 0 1 1-16 0 8 8 0 0 1 16 0";

/** The queries from which the visitor went on to a page, newest first. They never leave the browser. */
export class RecentSearches {
  private readonly lines;

  constructor(
    private readonly host: Element,
    private readonly onChoose: (text: string) => void,
  ) {
    // Sites under different paths of an origin share its storage.
    this.lines = stored(`recent:${bundlesOf(host)[0]}`);
  }

  rows(): Row[] {
    return this.read().map((text) => ({
      key: text,
      draw: () => {
        const row = element(
          "div",
          { ...OPTION, part: "option recent" },
          icon(CLOCK),
          element("bdi", {}, text),
        );
        row.addEventListener("click", () => this.onChoose(text));
        return row;
      },
    }));
  }

  add(text: string): void {
    if (this.isOn)
      this.lines.write([...new Set([text.trim(), ...this.read()])].slice(0, MAX_RECENT).join("\n"));
  }

  clear(): void {
    this.lines.write("");
  }

  private get isOn(): boolean {
    return this.host.getAttribute("recent") !== "off";
  }

  private read(): string[] {
    return (this.isOn && this.lines.read()?.split("\n")) || [];
  }
}
