import type { SearchOptions } from "inkling-search";
import { lazy, preload, refreshScripts, SCRIPTS } from "inkling-search/internal";
import { bundlesOf, queryParameter } from "./attributes.ts";
import { Box } from "./box/box.ts";
import { listenForShortcuts } from "./box/listen-for-shortcuts.ts";
import { emitError } from "./events.ts";
import { keptSearch } from "./history-entry.ts";
import { loadTranslation } from "./labels/language.ts";
import type { Opening } from "./panel/widget-panel.ts";
import { markIfFollowed } from "./passage/hand-over.ts";

let openSite: Opening["open"];

/** @internal Defines the element, unless that is done or this is a server. `open` stands in for the library's `openSite`. */
export function defineWidget(open?: Opening["open"]): void {
  if (!globalThis.customElements || customElements.get("inkling-search")) return;
  openSite = open;
  customElements.define("inkling-search", InklingSearch);
  markIfFollowed();
}

/** `<inkling-search>`. It draws only its box, and requests nothing, until the visitor turns to it. */
export class InklingSearch extends ((globalThis.HTMLElement ?? Object) as typeof HTMLElement) {
  static readonly observedAttributes = "mode lang placeholder bundle base-url device models".split(" ");

  // Only declared, so that a value set before this script ran is kept.
  /** Options for every search, such as a `filter` that the visitor cannot lift. */
  declare searchOptions?: SearchOptions;

  private box: Box | undefined;
  private lifetime: AbortController | undefined;

  /** Focuses the box, in its dialog if it has one, and searches for `query` if that is given. */
  open(query?: string): void {
    this.box?.summon();
    if (query !== undefined) this.box?.type(query);
  }

  close(): void {
    this.box?.dismiss();
  }

  connectedCallback(): void {
    this.lifetime?.abort();
    this.lifetime = new AbortController();
    const { signal } = this.lifetime;
    const box = new Box(this, signal);
    this.box = box;
    listenForShortcuts(box);

    const start = lazy(() => this.start(box, onIntent));
    // The box shows a failure.
    const onIntent = (): void => void start().catch(() => {});
    // Each keystroke too, so that a failure to load is tried again.
    for (const type of ["focus", "input"]) box.input.addEventListener(type, onIntent);
    addEventListener("online", () => box.hasFailed && onIntent(), { signal });
    const isPage = box.mode === "page";
    const text = isPage
      ? new URLSearchParams(location.search).get(queryParameter(this))
      : keptSearch(box.mode)?.text;
    box.input.value = text ?? "";
    if (isPage && text) onIntent();
  }

  disconnectedCallback(): void {
    this.lifetime?.abort();
    this.box = undefined;
  }

  attributeChangedCallback(_: string, before: string | null, now: string | null): void {
    if (this.box && before !== now) this.connectedCallback();
  }

  /** The code, the labels, the worker and the manifest travel side by side: a round trip costs more than any of them. */
  private async start(box: Box, retry: () => void): Promise<void> {
    const preloaded = openSite ? undefined : preload(bundlesOf(this));
    const translating = loadTranslation(box.language);
    try {
      const [{ Panel }, translation] = await Promise.all([importPanel(), translating]);
      if (box.signal.aborted) return preloaded?.worker.terminate();
      new Panel(this, box, translation, { open: openSite, preloaded });
    } catch (error) {
      preloaded?.worker.terminate();
      refreshScripts(...SCRIPTS.filter((name) => /^(widget|search)/.test(name)));
      box.showFailure(retry, await translating);
      emitError(this, error);
      throw error;
    }
  }
}

/** Browsers remember a failed import by its address, so the second try has one of its own. */
function importPanel(): Promise<typeof import("./panel/widget-panel.ts")> {
  return import("./panel/widget-panel.ts").catch((error) => {
    // Only the error tells what an app's bundler has named the script.
    const named = /dynamically imported module: (http[^\s?]+)/.exec(error.message)?.[1];
    const script = import.meta.url;
    return import(/* @vite-ignore */ new URL(`${named ?? "widget-panel.js"}?${Date.now()}`, script).href);
  });
}
