/** What must work before anything else has loaded: the input, and in a dialog its button and frame. */
import {
  adoptStyles,
  button,
  element,
  fill,
  icon,
  isComposing,
  replace,
  withAttributes,
} from "../../shared/dom.ts";
import { emit } from "../events.ts";
import { BOX_LABELS } from "../labels/box-labels.ts";
import { isRightToLeft, languageOf, ownLabel, searchIn } from "../labels/language.ts";
import css from "./box.css?inline";
import { shortcutsOf } from "./shortcuts.ts";
import { followTheme } from "./theme.ts";

export type Mode = "inline" | "dialog" | "page";

const MAGNIFIER = "M13.2 13.2 18 18M15 8.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0";

export class Box {
  readonly mode: Mode;
  readonly language: string;
  readonly input: HTMLInputElement;
  readonly field: HTMLElement;
  /** Holds the field, and later the panel. */
  readonly frame: HTMLElement;
  readonly cancel: HTMLButtonElement;
  /** Read aloud, and not shown. */
  readonly status = element("div", { role: "status", class: "unseen" });
  /** Enter was pressed before there was a result for the text in the box. */
  isSubmitted = false;
  onDismiss: (() => void) | undefined;
  private readonly dialog: HTMLDialogElement | undefined;
  private opener: HTMLElement | undefined;

  constructor(
    readonly host: HTMLElement,
    /** Aborts when the element is removed or drawn anew. */
    readonly signal: AbortSignal,
  ) {
    const mode = host.getAttribute("mode");
    this.mode = mode === "dialog" || mode === "page" ? mode : "inline";
    this.language = languageOf(host);
    const name = host.getAttribute("placeholder") || searchIn(this.language);
    const { keys, hint } = shortcutsOf(host);
    const keycap = () => hint && element("kbd", { part: "shortcut", "aria-hidden": "true" }, hint);

    this.input = element("input", {
      part: "input",
      type: "search",
      role: "combobox",
      placeholder: name,
      "aria-label": name,
      "aria-expanded": "false",
      "aria-autocomplete": "list",
      "aria-keyshortcuts": keys,
      autocomplete: "off",
      autocapitalize: "off",
      autocorrect: "off",
      spellcheck: "false",
      enterkeyhint: this.mode === "page" ? "search" : "go",
    });
    this.cancel = button("cancel", () => this.dismiss(), ownLabel(host, "cancel") ?? BOX_LABELS.cancel);
    this.field = element("div", { part: "field" }, icon(MAGNIFIER), this.input, keycap(), this.cancel);
    if (this.mode === "dialog") this.dialog = this.makeDialog(name);
    this.frame = fill(
      this.dialog ?? element("div", { part: "frame", role: "search" }),
      this.field,
      this.status,
    );

    const trigger =
      this.dialog &&
      button("trigger", () => this.summon(), icon(MAGNIFIER), element("span", {}, name), keycap());
    if (trigger) withAttributes(trigger, { "aria-haspopup": "dialog", "aria-keyshortcuts": keys });
    const dir =
      isRightToLeft(this.language) || host.closest("[dir]")?.matches("[dir=rtl]") ? "rtl" : undefined;
    const root = element("div", { class: `root ${this.mode}`, dir }, trigger, this.frame);
    const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [];
    adoptStyles(shadow, css);
    shadow.replaceChildren(root);
    host.removeAttribute("data-stage");

    // A results page lies on what is behind it. The other forms may sit in a dark header, above a light page.
    const ground = () => (this.mode === "page" ? host : (document.querySelector("main") ?? document.body));
    const matchPage = () => followTheme(host, root, ground, signal);
    root.addEventListener("focusin", matchPage);
    this.input.addEventListener("input", matchPage);
    if (this.mode === "page") matchPage();
    this.listen();
  }

  /** Brings the focus here, and notes where it is to go back to. */
  summon(): void {
    const active = deepestFocus();
    if (!this.frame.contains(active ?? null)) this.opener = active;
    if (this.dialog?.open === false) {
      this.dialog.showModal();
      emit(this.host, "open", null);
    }
    this.input.focus();
    this.input.select();
  }

  dismiss(): void {
    if (this.dialog?.open) {
      // With no opener to take it, the focus would stay in the closed dialog for a frame, and swallow a key.
      deepestFocus()?.blur();
      this.dialog.close();
      emit(this.host, "close", null);
    }
    this.isSubmitted = false;
    this.opener?.focus({ preventScroll: true });
    this.opener = undefined;
    this.onDismiss?.();
  }

  get isModal(): boolean {
    return this.dialog?.open === true;
  }

  /** As if the visitor had typed it. */
  type(text: string): void {
    this.input.value = text;
    this.input.dispatchEvent(new Event("input"));
  }

  /** For when the panel is what failed to load. */
  showFailure(onRetry: () => void, labels = BOX_LABELS): void {
    const label = (name: keyof typeof labels) => ownLabel(this.host, name) ?? labels[name];
    const retry = () => {
      this.input.focus();
      fill(this.status);
      onRetry();
    };
    const headline = label(navigator.onLine ? "failed" : "offline");
    replace(this.status, [headline, " ", button("action", retry, label("retry"))]);
    this.status.className = "failure";
  }

  get hasFailed(): boolean {
    return this.status.className === "failure";
  }

  private get isCovering(): boolean {
    return this.host.shadowRoot!.querySelector("[popover]") !== null;
  }

  private makeDialog(name: string): HTMLDialogElement {
    const dialog = element("dialog", { part: "frame dialog", "aria-label": name });
    dialog.addEventListener("cancel", () => this.dismiss());
    // The backdrop counts as the dialog itself, which its children otherwise cover.
    dialog.addEventListener("mousedown", (event) => {
      if (event.target !== dialog) return;
      event.preventDefault();
      this.dismiss();
    });
    return dialog;
  }

  private listen(): void {
    const { input, frame, field } = this;
    field.addEventListener("click", ({ target }) => target !== this.cancel && input.focus());
    input.addEventListener("input", () => {
      this.isSubmitted = false;
    });
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !isComposing(event)) this.isSubmitted = this.mode !== "page";
    });
    frame.addEventListener("focusout", ({ relatedTarget }) => {
      // The visitor has gone elsewhere of their own accord.
      if (!this.dialog && !frame.contains(relatedTarget as Node | null)) this.opener = undefined;
    });
    frame.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || event.defaultPrevented) return;
      // With nothing to undo, the key is for the page, which may have this box in a dialog of its own.
      if (!this.isModal && !input.value && !this.opener && !this.isCovering) return;
      // Left alone, the browser would clear the box or close the dialog under an input method.
      event.preventDefault();
      if (isComposing(event)) return;
      if (!this.dialog) {
        input.focus();
        this.type("");
      }
      this.dismiss();
    });
    // To the page's own shortcuts, typing in a shadow root does not look like typing in a field.
    for (const type of ["keydown", "keypress", "keyup"] as const) {
      frame.addEventListener(type, (event) => {
        const isForPage = event.key === "Tab" || (event.key === "Escape" && !event.defaultPrevented);
        if (!event.ctrlKey && !event.metaKey && !isForPage) event.stopPropagation();
      });
    }
  }
}

function deepestFocus(): HTMLElement | undefined {
  let active = document.activeElement;
  while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
  return (active as HTMLElement | null) ?? undefined;
}
