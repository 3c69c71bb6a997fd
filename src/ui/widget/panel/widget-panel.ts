/** All that appears once the visitor has turned to the box. */
import { type HitSection, openSite, type SearchOptions, type Site, type SiteOptions } from "inkling-search";
import type { Preloaded } from "inkling-search/internal";
import { SearchController } from "../../shared/controller.ts";
import { adoptStyles, button, element, fill, icon } from "../../shared/dom.ts";
import { Holder } from "../../shared/holder.ts";
import { bundlesOf } from "../attributes.ts";
import { type Box, isComposing } from "../box/box.ts";
import { emit } from "../events.ts";
import type { Labels } from "../labels/english.ts";
import { Translator } from "../labels/translator.ts";
import { Address } from "./address.ts";
import { DropDown } from "./drop-down.ts";
import { follow } from "./follow.ts";
import { hitRow } from "./hit-row.ts";
import { Messages } from "./messages.ts";
import { ModelSwitch } from "./model-switch.ts";
import { type Answer, WidgetQuery } from "./query.ts";
import { QueryReport } from "./query-report.ts";
import { RecentSearches } from "./recent.ts";
import { Refinements } from "./refinements.ts";
import { type Row, RowList } from "./row-list.ts";
import { followShape } from "./shape.ts";
import css from "./styles/panel.css?inline";
import { followView } from "./view.ts";

const CROSS = "m5 5 10 10m0-10L5 15";

/** How the site is opened: by another function than the library's, or from what has been started already. */
export interface Opening {
  open?: typeof openSite;
  preloaded?: Preloaded;
}

/** Joins the parts, and holds the current query. */
export class Panel {
  private readonly translator: Translator;
  private readonly sites: Holder<Site>;
  private readonly controller = new SearchController();
  private readonly list: RowList;
  private readonly messages: Messages;
  private readonly refinements: Refinements;
  private readonly modelSwitch: ModelSwitch;
  private readonly recent: RecentSearches;
  private readonly report: QueryReport;
  private readonly address: Address;
  private readonly dropDown: DropDown | undefined;
  private readonly updateShape: () => void;
  private query: WidgetQuery | undefined;
  /** The text that the visitor has insisted on. */
  private verbatim: string | undefined;

  constructor(
    private readonly host: HTMLElement & { searchOptions?: SearchOptions },
    private readonly box: Box,
    translation: Labels | undefined,
    { open = openSite, preloaded }: Opening,
  ) {
    const translator = new Translator(host, box.language, translation);
    const search = () => this.search();
    const refocusing = (act: () => void) => () => {
      // The button that was pressed is about to go.
      box.input.focus();
      act();
      search();
    };
    this.translator = translator;
    this.sites = new Holder(() => {
      const device = (host.getAttribute("device") ?? undefined) as SiteOptions["device"];
      const options = { preloaded, device, baseUrl: host.getAttribute("base-url") ?? undefined };
      preloaded = undefined;
      return open(bundlesOf(host), options);
    });
    this.list = new RowList(box.input, () => this.showMore());
    this.refinements = new Refinements(host, translator, search);
    this.address = new Address(box, this.refinements, translator, search);
    this.modelSwitch = new ModelSwitch(host, translator, (isOn) => {
      // Closing is what stops a download and frees the models' memory.
      if (!isOn) this.sites.close();
      search();
    });
    this.recent = new RecentSearches(host, (text) => box.type(text));
    this.report = new QueryReport(host);
    this.messages = new Messages(box, translator, {
      retry: refocusing(() => {}),
      widen: refocusing(() => this.query?.answer && this.refinements.widen(this.query.answer.site)),
      forget: refocusing(() => this.recent.clear()),
      insist: refocusing(() => {
        this.verbatim = box.input.value;
      }),
    });

    const panel = this.draw();
    this.updateShape = followShape(panel);
    this.dropDown =
      box.mode === "inline"
        ? new DropDown(
            box,
            panel,
            () => this.hasContent(),
            () => this.list.updateExpanded(),
          )
        : undefined;
    if (box.mode !== "page") followView(box.frame.parentElement!, box.signal);
    this.listen();
    // A failure to open is shown by the first search, which tries again.
    this.sites.open().catch(() => {});
    search();
  }

  private draw(): HTMLElement {
    const { box, translator, messages } = this;
    const key = (caps: string, label: string) => element("span", {}, element("kbd", {}, caps), label);
    const keys = element(
      "span",
      { part: "keys", "aria-hidden": "true" },
      key("↑↓", translator.label("choose")),
      key("↵", translator.label("open")),
    );
    const footer = element(
      "div",
      { part: "footer" },
      messages.count,
      this.address.link,
      keys,
      this.modelSwitch.element,
    );
    const panel = element(
      "div",
      { part: "panel", lang: translator.language, tabindex: "-1" },
      this.refinements.element,
      messages.notice,
      this.list.element,
      messages.state,
      footer,
    );
    const clear = button("clear", () => box.type(""), icon(CROSS));
    clear.setAttribute("aria-label", translator.label("clear"));
    // Escape does the same, and Tab should go on to the results' controls.
    clear.tabIndex = -1;
    adoptStyles(this.host.shadowRoot!, css);
    box.cancel.before(clear);
    fill(box.cancel, translator.label("cancel"));
    box.frame.append(panel);
    return panel;
  }

  private listen(): void {
    const { input, signal } = this.box;
    input.addEventListener("input", () => this.search());
    input.addEventListener("keydown", (event) => this.onKey(event));
    // Another tab may have searched meanwhile.
    input.addEventListener("focus", () => (input.value ? this.list.updateExpanded() : this.search()));
    for (const type of ["pointerdown", "focusin"])
      this.box.frame.addEventListener(type, (event) => this.refinements.fold(event.composedPath()));
    addEventListener("online", () => this.query?.needsNetwork && this.search(), { signal });
    signal.addEventListener("abort", () => {
      this.controller.abort();
      this.sites.close();
    });
  }

  private onKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      this.dropDown?.open();
      if (!event.altKey) this.list.move(event.key === "ArrowDown" ? 1 : -1);
    } else if (event.key === "Enter") {
      if (this.query?.hasFailed) this.search();
      else if (this.list.followChosen(event)) this.box.isSubmitted = false;
      else this.followFirstIfSubmitted(event);
    } else return;
    event.preventDefault();
  }

  /** Enter that came ahead of the results waits for them, and never opens those of an earlier text. */
  private followFirstIfSubmitted(keys?: KeyboardEvent): void {
    const answer = this.query?.answer;
    if (!this.box.isSubmitted || !answer || (!answer.isSettled && !(keys && answer.hits.length > 0))) return;
    this.box.isSubmitted = false;
    // A guess is opened only by someone who has seen it.
    if (keys || !answer.results.distant) this.list.followFirst(keys);
  }

  private hasContent(): boolean {
    return this.query !== undefined || !this.list.isEmpty;
  }

  private async search(): Promise<void> {
    const text = this.box.input.value;
    const followsAnswer = this.query?.answer !== undefined;
    this.controller.abort();
    this.query = undefined;
    this.host.removeAttribute("data-stage");
    this.list.expectNew();
    this.report.expect(undefined);
    this.address.update();
    if (!text.trim()) return this.showRecent();

    const query = new WidgetQuery(text, this.sites, this.modelSwitch, (site) => ({
      ...this.refinements.optionsFor(site, this.host.searchOptions),
      ...(this.verbatim === text && { verbatim: true }),
    }));
    this.query = query;
    if (this.list.isEmpty && !followsAnswer) this.messages.searching();
    this.dropDown?.update();
    await this.controller.search([(signal) => query.stream(signal)], (state) => {
      query.hasFailed = !!state.error;
      if (state.error) return this.showFailure(state.error);
      const answer = query.accept(state);
      if (answer) this.show(answer);
    });
  }

  private async showMore(): Promise<void> {
    const answer = await this.query?.more();
    if (!answer) return;
    this.list.append(this.rowsOf(answer));
    this.messages.counted(this.list.length, answer.hasMore);
  }

  private showRecent(): void {
    const rows = this.recent.rows();
    this.list.show(rows, this.translator.label("recent"));
    this.refinements.hide();
    this.messages.blank(rows.length > 0);
    this.dropDown?.update();
  }

  private show(answer: Answer): void {
    const { results, isRepeat } = answer;
    // Where words find nothing and meaning yet may, what is on the screen stays, so that typing does not flash.
    if (answer.hits.length > 0 || answer.isSettled) this.showAnswer(answer);
    this.report.expect(results);
    if (!isRepeat) {
      this.host.dataset.stage = results.stage;
      emit(this.host, "results", results);
    }
    this.followFirstIfSubmitted();
  }

  private showAnswer(answer: Answer): void {
    const { results, site, isRepeat } = answer;
    const mayResize = !this.list.isHeld;
    if (!isRepeat || answer.hits.length === 0)
      this.list.show(this.rowsOf(answer), this.translator.label("results"));
    this.refinements.show(site, results.facets, results.languages);
    const isNarrowed = this.refinements.isNarrowed(site, results.languages);
    this.messages.answered(answer, { shown: this.list.length, mayResize, isNarrowed });
    this.updateShape();
    this.dropDown?.update();
  }

  private showFailure(error: unknown): void {
    this.box.isSubmitted = false;
    this.list.clear();
    this.messages.failed(error);
    this.dropDown?.update();
    emit(this.host, "error", error);
  }

  private rowsOf({ site, hits, results }: Answer): Row[] {
    const { host, translator } = this;
    const { query } = results;
    return hits.map((hit) => {
      const onFollow = (event: MouseEvent, section: HitSection) => {
        this.recent.add(query);
        this.report.flush();
        follow(this.box, event, { hit, section, query, position: this.list.positionOf(hit.url) + 1 });
      };
      const scope = this.refinements.scopeOf(site, results, hit);
      return { key: hit.url, draw: () => hitRow(hit, { results, scope, host, translator, onFollow }) };
    });
  }
}
