import type { SearchOptions, Site } from "inkling-search";
import { forgetCrashes, type Progress, stored } from "inkling-search/internal";
import { button, element, fill } from "../../shared/dom.ts";
import type { Translator } from "../labels/translator.ts";

/** The size of the download that the visitor has agreed to. Another language's model may be much larger. */
const consent = stored("models");
/** The same models are a little larger for a GPU. */
const LEEWAY = 1.25;

type Scope = Pick<SearchOptions, "languages">;

/** Offers the model stages with their download size, shows the download, and remembers the visitor's answer. */
export class ModelSwitch {
  readonly element = element("span", { part: "models" });
  private readonly toggle = element("input", { part: "switch", type: "checkbox", role: "switch" });
  private readonly size = element("span", { class: "size" });
  private readonly label: HTMLElement;
  private readonly progress: HTMLProgressElement;
  private readonly cancel: HTMLElement;
  /** What the owner has decided for everyone. */
  private readonly isForced: boolean | undefined;
  private agreedBytes = Number(consent.read()) || 0;
  private offeredBytes = 0;
  private loading: Site | undefined;

  constructor(
    host: Element,
    private readonly translator: Translator,
    onChange: (isOn: boolean) => void,
  ) {
    const models = host.getAttribute("models");
    this.isForced = models === "on" || models === "off" ? models === "on" : undefined;
    this.label = element("label", { hidden: "" }, this.toggle, translator.label("smarter"), " ", this.size);
    this.progress = element("progress", { part: "progress", "aria-label": translator.label("downloading") });
    this.cancel = button("action", () => this.toggle.click(), translator.label("cancel"));
    fill(this.element, this.label, this.progress, this.cancel);
    this.showProgress(undefined);
    this.toggle.addEventListener("change", () => {
      const isOn = this.toggle.checked;
      this.agreedBytes = isOn ? this.offeredBytes : 0;
      consent.write(isOn ? String(this.agreedBytes) : "");
      if (isOn) forgetCrashes();
      else this.stopShowing();
      onChange(isOn);
    });
  }

  async allows(site: Site, scope: Scope): Promise<boolean> {
    // Sizing the download asks for a GPU, which a first search should not wait for.
    return this.isForced ?? (this.agreedBytes > 0 && this.covers(await site.downloadBytes("rerank", scope)));
  }

  async offer(site: Site, scope: Scope): Promise<void> {
    if (this.isForced !== undefined) return;
    if (location.protocol === "file:" && site.stages.includes("instant"))
      return void fill(this.element, this.translator.label("disk"));
    this.offeredBytes = await site.downloadBytes("rerank", scope);
    this.label.hidden = this.offeredBytes === 0;
    this.toggle.checked = this.covers(this.offeredBytes);
    fill(
      this.size,
      `(${this.translator.label("size", { size: this.translator.megabytes(this.offeredBytes) })})`,
    );
  }

  async load(site: Site, { languages }: Scope): Promise<void> {
    if (this.loading === site) return;
    this.loading = site;
    const onProgress = (download: Progress) => this.loading === site && this.showProgress(download);
    if (!site.devices.model) onProgress({ loadedBytes: 0, totalBytes: 1 });
    // The search that needs a model reports its failure.
    await site.load("rerank", { onProgress, languages }).catch(() => {});
    if (this.loading === site) this.stopShowing();
  }

  private covers(bytes: number): boolean {
    return bytes <= LEEWAY * this.agreedBytes;
  }

  private stopShowing(): void {
    this.loading = undefined;
    if (this.cancel.matches(":focus")) this.toggle.focus();
    this.showProgress(undefined);
  }

  private showProgress(download: Progress | undefined): void {
    this.progress.hidden = !download;
    this.cancel.hidden = !download || this.isForced !== undefined;
    if (download)
      Object.assign(this.progress, { max: download.totalBytes || 1, value: download.loadedBytes });
  }
}
