/** `<inkling-search>`: a small `box` on page load, and the `panel` and the `passage` when they are needed. */
import { defineWidget, type InklingSearch } from "./element.ts";
import type { WidgetEvents } from "./events.ts";

export type { InklingSearch };

type Events = { [Name in keyof WidgetEvents as `inkling-${Name}`]: CustomEvent<WidgetEvents[Name]> };

declare global {
  interface HTMLElementTagNameMap {
    "inkling-search": InklingSearch;
  }
  interface GlobalEventHandlersEventMap extends Events {}
}

defineWidget();
