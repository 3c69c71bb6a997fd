import { adoptStyles, button, element, fill, icon } from "../../shared/dom.ts";
import type { Box } from "../box/box.ts";
import type { Translator } from "../labels/translator.ts";
import css from "./styles/panel.css?inline";

const CROSS = "m5 5 10 10m0-10L5 15";

type Parts = Record<"menus" | "notice" | "list" | "state" | "count" | "link" | "models", HTMLElement>;

/** Puts the panel's parts in the box's frame, and returns the panel. */
export function layOut(box: Box, translator: Translator, parts: Parts): HTMLElement {
  const key = (caps: string, label: string) => element("span", {}, element("kbd", {}, caps), label);
  const keys = element(
    "span",
    { part: "keys", "aria-hidden": "true" },
    key("↑↓", translator.label("choose")),
    key("↵", translator.label("open")),
  );
  const panel = element(
    "div",
    { part: "panel", lang: translator.language, tabindex: "-1" },
    parts.menus,
    parts.notice,
    parts.list,
    parts.state,
    element("div", { part: "footer" }, parts.count, parts.link, keys, parts.models),
  );
  const clear = button("clear", () => box.type(""), icon(CROSS));
  clear.setAttribute("aria-label", translator.label("clear"));
  // Escape does the same, and Tab should go on to the results' controls.
  clear.tabIndex = -1;
  adoptStyles(box.host.shadowRoot!, css);
  box.cancel.before(clear);
  fill(box.cancel, translator.label("cancel"));
  box.frame.append(panel);
  return panel;
}
