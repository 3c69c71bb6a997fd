import { InklingSearch } from "./element.ts";
import type { WidgetEvents } from "./events.ts";
import { markIfFollowed } from "./passage/hand-over.ts";

export type { InklingSearch };

type Events = { [Name in keyof WidgetEvents as `inkling-${Name}`]: CustomEvent<WidgetEvents[Name]> };

declare global {
  interface HTMLElementTagNameMap {
    "inkling-search": InklingSearch;
  }
  interface GlobalEventHandlersEventMap extends Events {}
}

// An app may import this while rendering on a server.
if (globalThis.customElements && !customElements.get("inkling-search")) {
  customElements.define("inkling-search", InklingSearch);
  markIfFollowed();
}
