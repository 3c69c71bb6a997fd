import type { Box } from "../box/box.ts";
import { emit } from "../events.ts";

/** A phone, or a window zoomed far in. box.css has the same query. */
const SMALL_SCREEN = "(max-width: 600px), (max-height: 420px)";
/** In pixels. */
const MARGIN = 8;
const MIN_ROOM_BELOW = 260;

/**
 * Shows an inline box's panel in the top layer, where no `overflow` or `z-index` of the page reaches it.
 * On a small screen the whole frame goes there and fills it; the input stays in the tree, and so keeps the focus.
 * Before Safari 17, Firefox 125 and Chrome 114 there are no popovers, and it is merely fixed above the page.
 */
export class DropDown {
  private readonly small = matchMedia(SMALL_SCREEN);
  private raised: HTMLElement | undefined;
  /** Whether the visitor is using the box. */
  private isWanted: boolean;
  /** Merely tabbing past the box does not cover the screen. */
  private mayFillScreen: boolean;

  constructor(
    private readonly box: Box,
    private readonly panel: HTMLElement,
    private readonly hasContent: () => boolean,
    private readonly onToggle: () => void,
  ) {
    const { frame, input, host, signal } = box;
    this.isWanted = frame.matches(":focus-within");
    this.mayFillScreen = input.value !== "" || matchMedia("(pointer: coarse)").matches;
    box.onDismiss = () => this.close();
    for (const type of ["input", "click"]) input.addEventListener(type, () => this.open());
    input.addEventListener("focus", () => {
      this.isWanted = true;
      this.update();
    });
    // Without a new owner, the focus has only gone to another window, or a phone's keyboard was put away.
    frame.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget && !frame.contains(relatedTarget as Node)) this.close();
    });
    const options = { signal, capture: true, passive: true };
    addEventListener("pointerdown", (event) => event.composedPath().includes(host) || this.close(), options);
    for (const type of ["scroll", "resize"])
      addEventListener(type, () => this.raised && this.update(), options);
  }

  open(): void {
    this.isWanted = true;
    this.mayFillScreen = true;
    this.update();
  }

  update(): void {
    const { frame, host } = this.box;
    const isSmall = this.small.matches;
    const isShown = this.isWanted && host.isConnected && (isSmall ? this.mayFillScreen : this.hasContent());
    const next = !isShown ? undefined : isSmall ? frame : this.panel;
    const last = this.raised;
    if (next !== last) {
      this.raised = next;
      last?.removeAttribute("popover");
      last?.removeAttribute("style");
      next?.setAttribute("popover", "manual");
      next?.showPopover?.();
    }
    if (next === this.panel) this.place();
    if (next && !("popover" in HTMLElement.prototype)) keepToWindow(next);
    if (next !== last) this.onToggle();
    if (!next !== !last) emit(host, next ? "open" : "close", null);
  }

  private close(): void {
    this.isWanted = false;
    this.mayFillScreen = false;
    this.update();
  }

  private place(): void {
    const { panel } = this;
    const field = this.box.field.getBoundingClientRect();
    const { clientWidth } = document.documentElement;
    const [above, below] = [field.top - 2 * MARGIN, innerHeight - field.bottom - 2 * MARGIN];
    const isAbove = below < MIN_ROOM_BELOW && above > below;
    panel.style.setProperty("--field-width", `${field.width}px`);
    panel.style.setProperty("--room", `${isAbove ? above : below}px`);
    panel.classList.toggle("above", isAbove);

    const { offsetWidth, offsetHeight } = panel;
    const fromRight = field.right - offsetWidth;
    // It grows towards the middle of the window.
    const left = field.left + field.right > clientWidth ? fromRight : field.left;
    panel.style.left = `${Math.max(MARGIN, Math.min(left, clientWidth - offsetWidth - MARGIN))}px`;
    panel.style.top = `${isAbove ? field.top - MARGIN - offsetHeight : field.bottom + MARGIN}px`;
  }
}

/** Outside the top layer, a header that has a transform or a filter takes the window's place for what is fixed. */
function keepToWindow(raised: HTMLElement): void {
  raised.style.translate = "";
  const { left, top } = getComputedStyle(raised);
  const { x, y } = raised.getBoundingClientRect();
  raised.style.translate = `calc(${left} - ${x}px) calc(${top} - ${y}px)`;
}
