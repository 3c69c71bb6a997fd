/** All that appears once the visitor has turned to the box. */
import { type HitSection, openSite, type SearchOptions, type Site, type SiteOptions } from "inkling-search";
import type { Preloaded } from "inkling-search/internal";
import { SearchController } from "../../shared/controller.ts";
import { isComposing } from "../../shared/dom.ts";
import { Holder } from "../../shared/holder.ts";
import { bundlesOf } from "../attributes.ts";
import type { Box } from "../box/box.ts";
import { emit, emitError } from "../events.ts";
import type { KeptSearch, Place } from "../history-entry.ts";
import type { Labels } from "../labels/english.ts";
import { Translator } from "../labels/translator.ts";
import { Address } from "./address.ts";
import { Bookmark } from "./bookmark.ts";
import { DropDown } from "./drop-down.ts";
import { follow } from "./follow.ts";
import { hitRow } from "./hit-row.ts";
import { layOut } from "./layout.ts";
import { Messages } from "./messages.ts";
import { ModelSwitch } from "./model-switch.ts";
import { type Answer, WidgetQuery } from "./query.ts";
import { QueryReport } from "./query-report.ts";
import { RecentSearches } from "./recent.ts";
import { Refinements } from "./refinements.ts";
import { onReturn } from "./returns.ts";
import { type Row, RowList } from "./row-list.ts";
import { followShape } from "./shape.ts";
import { followView } from "./view.ts";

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
  private readonly bookmark: Bookmark;
  private readonly dropDown: DropDown | undefined;
  private readonly updateShape: () => void;
  private query: WidgetQuery | undefined;
  /** Where the list is to be put as its rows arrive. */
  private awaitedPlace: Place | undefined;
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
      // The button that was pressed is about to go. A phone's keyboard should not come up over the rows.
      const isReading = !this.list.isEmpty && matchMedia("(pointer: coarse)").matches;
      (isReading ? this.list.element : box.input).focus({ preventScroll: true });
      act();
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
    this.address = new Address(box, this.refinements, translator, () => this.resume());
    this.bookmark = new Bookmark(box, () => this.toKeep());
    this.address.link.addEventListener("click", () => this.bookmark.keep());
    this.modelSwitch = new ModelSwitch(host, translator, (isOn) => {
      // Closing is what stops a download and frees the models' memory.
      if (!isOn) this.sites.close();
      search();
    });
    this.recent = new RecentSearches(host, (text) => box.type(text));
    this.report = new QueryReport(host);
    this.messages = new Messages(box, translator, {
      retry: refocusing(() => this.searchAgain()),
      widen: refocusing(() => {
        if (this.query?.answer) this.refinements.widen(this.query.answer.site);
        search();
      }),
      forget: refocusing(() => {
        this.recent.clear();
        search();
      }),
      insist: refocusing(() => {
        this.verbatim = box.input.value;
        search();
      }),
    });

    const panel = layOut(box, translator, {
      menus: this.refinements.element,
      notice: this.messages.notice,
      list: this.list.element,
      state: this.messages.state,
      count: this.messages.count,
      link: this.address.link,
      models: this.modelSwitch.element,
    });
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
    onReturn(box, panel, () => this.catchUp());
    // A failure to open is shown by the first search, which tries again.
    this.sites.open().catch(() => {});
    this.resume();
  }

  private listen(): void {
    const { input, signal } = this.box;
    input.addEventListener("input", () => this.search());
    input.addEventListener("keydown", (event) => this.onKey(event));
    // Another tab may have searched meanwhile.
    input.addEventListener("focus", () => (input.value ? this.list.updateExpanded() : this.search()));
    for (const type of ["pointerdown", "focusin"])
      this.box.frame.addEventListener(type, (event) => this.refinements.fold(event.composedPath()));
    signal.addEventListener("abort", () => {
      this.controller.abort();
      this.query = undefined;
      this.sites.close();
    });
  }

  private onKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      this.dropDown?.open();
      if (!event.altKey) this.list.move(event.key === "ArrowDown" ? 1 : -1);
    } else if (event.key === "Enter") {
      if (this.list.isEmpty && this.query?.needsNetwork) this.searchAgain();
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
    // A guess, or the best of what was left, is opened only by someone who has seen it.
    if (keys || !(answer.results.distant || answer.loss === "pages")) this.list.followFirst(keys);
  }

  private hasContent(): boolean {
    return this.query !== undefined || !this.list.isEmpty;
  }

  /** Searches for the text in the box, from where the visitor had left it if they have come Back. */
  private resume(): void {
    const kept = this.bookmark.read();
    if (kept && this.box.mode !== "page") this.refinements.restore(new URLSearchParams(kept.choices));
    if (kept?.isVerbatim) this.verbatim = kept.text;
    this.search(kept?.choices === String(this.refinements.choices) ? kept.place : undefined);
  }

  private toKeep(): KeptSearch | undefined {
    const { place } = this;
    const text = this.box.input.value;
    const choices = String(this.refinements.choices);
    return place && { text, choices, isVerbatim: this.verbatim === text, place };
  }

  /** In the background, so that typing never waits for it. Without a connection, the build at hand goes on serving. */
  private async catchUp(): Promise<void> {
    const hasMoved = await this.sites
      .open()
      .then((site) => site.refresh())
      .catch(() => undefined);
    if (hasMoved === undefined) return;
    if (this.query && (hasMoved || this.query.needsNetwork)) this.searchAgain();
  }

  private searchAgain(): void {
    this.search(this.place ?? this.query?.place);
  }

  /** Once the list has its rows. */
  private get place(): Place | undefined {
    if (!this.query?.answer || this.awaitedPlace || this.list.isEmpty) return undefined;
    return { ...this.list.place, build: this.query.orderedBuild };
  }

  private async search(place?: Place): Promise<void> {
    const text = this.box.input.value;
    const followsAnswer = this.query?.answer !== undefined && !this.query.answer.loss;
    this.controller.abort();
    this.query = undefined;
    this.awaitedPlace = place;
    this.host.removeAttribute("data-stage");
    this.list.expectNew();
    this.report.expect(undefined);
    this.address.update();
    if (!place) this.bookmark.drop();
    if (!text.trim()) return this.showRecent();

    const optionsFor = (site: Site) => ({
      ...this.refinements.optionsFor(site, this.host.searchOptions),
      ...(this.verbatim === text && { verbatim: true }),
    });
    const query = new WidgetQuery(text, this.sites, this.modelSwitch, optionsFor, place);
    this.query = query;
    if (this.list.isEmpty && !followsAnswer) this.showSearching();
    else this.messages.expect(() => this.showSearching());
    this.dropDown?.update();
    await this.controller.search([(signal) => query.stream(signal)], (state) => {
      if (query.isOutdated) return this.searchAgain();
      if (state.error) return this.showFailure(query, state.error);
      const answer = query.accept(state);
      if (answer) this.show(answer);
    });
  }

  private async showMore(): Promise<void> {
    const { query, list, messages } = this;
    if (!query?.mayAskForMore) return;
    messages.expect(() => messages.fetchingMore());
    try {
      const answer = await query.more();
      if (query !== this.query) return;
      if (query.isOutdated) return this.searchAgain();
      list.append(this.rowsOf(answer));
      messages.counted(answer, list.length);
    } catch (error) {
      if (query !== this.query) return;
      query.hasFailed = true;
      messages.counted({ ...query.answer!, loss: "pages" }, list.length);
      emitError(this.host, error);
    }
  }

  private showSearching(): void {
    this.clear();
    this.list.expectNew();
    this.messages.searching();
  }

  private clear(): void {
    this.list.clear();
    this.refinements.dropCounts();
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
      if (answer.loss) console.warn(results.shortfall?.message);
      this.host.dataset.stage = results.stage;
      emit(this.host, "results", results);
    }
    this.followFirstIfSubmitted();
  }

  private showAnswer(answer: Answer): void {
    const { results, site, isRepeat } = answer;
    const place = this.awaitedPlace;
    // Otherwise the scrolling to it would hold the rows of an earlier stage.
    if (place && !isRepeat) this.list.expectNew();
    const mayResize = !this.list.isHeld;
    if (!isRepeat || answer.hits.length === 0)
      this.list.show(this.rowsOf(answer), this.translator.label("results"));
    this.refinements.show(site, results.facets, results.languages);
    if (answer.loss === "pages") this.refinements.dropCounts();
    const isNarrowed = this.refinements.isNarrowed(site, results.languages);
    this.messages.answered(answer, { shown: this.list.length, mayResize, isNarrowed });
    this.address.update();
    this.updateShape();
    this.dropDown?.update();
    if (place) this.list.goTo(place);
    if (answer.isSettled) this.awaitedPlace = undefined;
  }

  private showFailure(query: WidgetQuery, error: unknown): void {
    query.hasFailed = true;
    this.box.isSubmitted = false;
    this.clear();
    this.messages.failed();
    this.dropDown?.update();
    emitError(this.host, error);
  }

  private rowsOf({ site, hits, results }: Answer): Row[] {
    const { host, translator } = this;
    const { query } = results;
    return hits.map((hit) => {
      const onFollow = (event: MouseEvent, section: HitSection) => {
        this.recent.add(query);
        this.report.flush();
        this.bookmark.keep();
        follow(this.box, event, { hit, section, query, position: this.list.positionOf(hit.url) + 1 });
      };
      const scope = this.refinements.scopeOf(site, results, hit);
      return { key: hit.url, draw: () => hitRow(hit, { results, scope, host, translator, onFollow }) };
    });
  }
}
