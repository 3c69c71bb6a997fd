import { attempt } from "inkling-search/internal";
import { element } from "../../shared/dom.ts";
import { queryParameter } from "../attributes.ts";
import type { Box } from "../box/box.ts";
import type { Translator } from "../labels/translator.ts";
import { isChoice, type Refinements } from "./refinements.ts";
import { isSafeAddress } from "./safe-address.ts";

/** A search as an address: this page's own if it is a results page, and otherwise a link to one. */
export class Address {
  readonly link: HTMLAnchorElement;

  constructor(
    private readonly box: Box,
    private readonly refinements: Refinements,
    translator: Translator,
    onChange: () => void,
  ) {
    this.link = element("a", { part: "action all", hidden: "" }, translator.label("page"));
    if (box.mode !== "page") return;
    refinements.restore(new URLSearchParams(location.search));
    const onPop = () => {
      // A link within the page has changed only the fragment.
      if (this.at(location.href, refinements.choices) === location.href) return;
      const parameters = new URLSearchParams(location.search);
      box.input.value = parameters.get(queryParameter(box.host)) ?? "";
      refinements.restore(parameters);
      onChange();
    };
    addEventListener("popstate", onPop, { signal: box.signal });
  }

  update(): void {
    const { host, mode, input } = this.box;
    if (mode === "page") {
      const url = this.at(location.href, this.refinements.choices);
      // Replaced, so that Back leaves the page rather than undoing a letter. Safari throws if that is done too often.
      if (url !== location.href) attempt(() => history.replaceState(history.state, "", url));
      return;
    }
    const page = host.getAttribute("results-page");
    const url =
      page !== null && input.value.trim() && attempt(() => this.at(page, this.refinements.inEffect));
    this.link.hidden = !url || !isSafeAddress(url);
    if (url && !this.link.hidden) this.link.href = url;
  }

  private at(page: string, choices: URLSearchParams): string {
    const url = new URL(page, document.baseURI);
    const { searchParams } = url;
    const [name, text] = [queryParameter(this.box.host), this.box.input.value];
    for (const key of [...searchParams.keys()]) if (key === name || isChoice(key)) searchParams.delete(key);
    if (text.trim()) searchParams.set(name, text);
    for (const [key, value] of choices) searchParams.append(key, value);
    return url.href;
  }
}
