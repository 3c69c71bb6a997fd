import { element } from "./dom.ts";

const STORAGE_KEY = "inkling:models";

/** Offers the model stages with their download size, and remembers the visitor's answer. */
export class ModelSwitch {
  private readonly box = element("input", { type: "checkbox", role: "switch" });
  private readonly note = element("span");
  readonly element = element("label", { hidden: "" }, this.box, "Smarter search", this.note);

  constructor(onChange: () => void) {
    this.box.checked = withStorage(() => localStorage.getItem(STORAGE_KEY)) === "on";
    this.box.addEventListener("change", () => {
      withStorage(() => localStorage.setItem(STORAGE_KEY, this.isOn ? "on" : "off"));
      onChange();
    });
  }

  get isOn(): boolean {
    return this.box.checked;
  }

  /** A download of 0 means that the site has no models. */
  offer(totalBytes: number): void {
    this.element.hidden = totalBytes === 0;
    this.note.textContent = `(${Math.round(totalBytes / 1e6)} MB, once)`;
  }
}

/** Reading `localStorage` throws where the visitor has blocked it. */
function withStorage<Value>(use: () => Value): Value | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
