import { messageOf } from "../errors.ts";
import type { Results } from "../search/results.ts";
import { openSite, type SiteOptions } from "../site/in-browser.ts";
import type { Site } from "../site/site.ts";
import { element } from "./dom.ts";
import { HitList } from "./hit-list.ts";
import { ModelSwitch } from "./model-switch.ts";
import css from "./widget.css?inline";

/** Reranking takes every core, so it waits until typing pauses. */
const RERANK_PAUSE_MS = 150;

/** `<inkling-search>`. It requests nothing until it is focused. */
export class InklingSearch extends HTMLElement {
  private readonly input = element("input", {
    type: "search",
    role: "combobox",
    "aria-controls": "hits",
    "aria-expanded": "false",
    "aria-autocomplete": "list",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  private readonly status = element("span", { role: "status" });
  private readonly progress = element("progress", { "aria-label": "Downloading the models", hidden: "" });
  private readonly list = new HitList(this.input);
  private readonly modelSwitch = new ModelSwitch(() => this.switchModels());
  private site: Promise<Site> | undefined;
  private latest: AbortController | undefined;

  constructor() {
    super();
    // A constructed sheet is allowed under a policy that forbids inline styles.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    const bar = element("div", { class: "bar" }, this.status, this.progress, this.modelSwitch.element);
    root.append(this.input, bar, this.list.element);
    // A failure to open is shown by the first search, which tries again.
    this.input.addEventListener("focus", () => this.open().catch(() => {}));
    this.input.addEventListener("input", () => this.search());
    this.input.addEventListener("keydown", (event) => this.onKey(event));
  }

  connectedCallback(): void {
    this.input.placeholder = this.getAttribute("placeholder") ?? "Search";
    this.input.ariaLabel = this.input.placeholder;
  }

  disconnectedCallback(): void {
    this.close();
  }

  private get usesModels(): boolean {
    const ruling = this.getAttribute("models");
    return ruling === "on" || (ruling !== "off" && this.modelSwitch.isOn);
  }

  private open(): Promise<Site> {
    this.site ??= openSite(this.getAttribute("bundle") ?? undefined, {
      baseUrl: this.getAttribute("base-url") ?? undefined,
      device: (this.getAttribute("device") ?? undefined) as SiteOptions["device"],
    }).catch((error) => {
      this.site = undefined;
      throw error;
    });
    return this.site;
  }

  private close(): void {
    this.latest?.abort();
    this.site?.then((site) => site.close()).catch(() => {});
    this.site = undefined;
  }

  private switchModels(): void {
    // Closing is what stops a download and frees the models' memory.
    if (this.usesModels)
      this.open().then(
        (site) => this.loadModels(site),
        () => {},
      );
    else this.close();
    this.search();
  }

  private async search(): Promise<void> {
    this.latest?.abort();
    this.latest = new AbortController();
    const { signal } = this.latest;
    const query = this.input.value;
    this.list.choose(undefined);
    if (!query.trim()) return this.show("", undefined);
    try {
      const site = await this.open();
      signal.throwIfAborted();
      const upTo = this.usesModels ? "rerank" : "instant";
      for await (const results of site.stream(query, { upTo, signal, sections: 1 })) {
        this.show(describe(results), results);
        if (results.stage === "keyword") this.offerModels(site);
        // Only now, so that the models do not take the line from the first two stages.
        if (results.stage === "instant" && this.usesModels && !results.shortfall) this.loadModels(site);
        if (results.stage === "model") await new Promise((resolve) => setTimeout(resolve, RERANK_PAUSE_MS));
      }
    } catch (error) {
      if (!signal.aborted) this.show(`Search is not available. ${messageOf(error)}`, undefined);
    }
  }

  private show(status: string, results: Results | undefined): void {
    // Setting the same text again would have a screen reader say it at every stage.
    if (this.status.textContent !== status) this.status.textContent = status;
    this.list.show(results?.hits ?? []);
    this.removeAttribute("data-stage");
    if (!results) return;
    this.dataset.stage = results.stage;
    this.dispatchEvent(
      new CustomEvent("inkling-results", { detail: results, bubbles: true, composed: true }),
    );
  }

  private async offerModels(site: Site): Promise<void> {
    const isVisitorsChoice = !["on", "off"].includes(this.getAttribute("models") ?? "");
    if (isVisitorsChoice) this.modelSwitch.offer(await site.downloadBytes());
  }

  private async loadModels(site: Site): Promise<void> {
    const onProgress = ({ loadedBytes, totalBytes }: { loadedBytes: number; totalBytes: number }) =>
      Object.assign(this.progress, { hidden: false, max: totalBytes, value: loadedBytes });
    // The search that needs a model reports its failure.
    await site.load("rerank", { onProgress }).catch(() => {});
    this.progress.hidden = true;
  }

  private onKey(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp")
      this.list.move(event.key === "ArrowDown" ? 1 : -1);
    else if (event.key === "Enter") this.list.follow();
    else if (event.key === "Escape" && this.input.value) {
      this.input.value = "";
      this.search();
    } else return;
    event.preventDefault();
  }
}

function describe({ hits, mendedQuery, shortfall }: Results): string {
  const count = hits.length === 0 ? "No results" : hits.length === 1 ? "1 result" : `${hits.length} results`;
  const failure =
    shortfall && shortfall.code !== "not-built" ? ". Smarter ranking is not available right now." : "";
  return `${count}${mendedQuery ? ` for “${mendedQuery}”` : ""}${failure}`;
}
