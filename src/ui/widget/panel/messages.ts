import { button, type Child, element, fill, replace } from "../../shared/dom.ts";
import type { Box } from "../box/box.ts";
import type { Labels } from "../labels/english.ts";
import { isRightToLeft } from "../labels/language.ts";
import type { Translator } from "../labels/translator.ts";
import type { Answer } from "./query.ts";

/** A screen reader would otherwise queue a count for every letter. */
const ANNOUNCE_PAUSE_MS = 200;
/** How long what is on the screen may stand in for what has been asked. Any less, and typing would flash. */
const PATIENCE_MS = 1500;

type Actions = Record<"retry" | "widen" | "forget" | "insist", () => void>;

/** What the widget says about a search, on the screen and aloud. */
export class Messages {
  /** Above the rows. */
  readonly notice = element("div", { part: "notice" });
  /** In place of the rows, or beneath them. */
  readonly state = element("div", { part: "state" });
  readonly count = element("span", { part: "count", hidden: "" });
  private timer: ReturnType<typeof setTimeout> | undefined;
  private lateTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly box: Box,
    private readonly translator: Translator,
    private readonly actions: Actions,
  ) {
    fill(box.status).className = "unseen";
  }

  blank(hasRecent: boolean): void {
    if (hasRecent) this.say({ notice: [this.text("recent"), this.action("clear", "forget")] });
    else this.say({ state: [this.text("hint")] });
    this.announce();
  }

  /** Calls back unless something is said soon. */
  expect(onLate: () => void): void {
    clearTimeout(this.lateTimer);
    this.lateTimer = setTimeout(onLate, PATIENCE_MS);
  }

  searching(): void {
    this.say({ state: [this.text("searching")] });
    this.announce();
  }

  /** Beneath the rows that there are. */
  fetchingMore(): void {
    replace(this.state, [this.text("searching")]);
  }

  failed(): void {
    const headline = this.translator.label(navigator.onLine ? "failed" : "offline");
    this.sayInstead(headline, this.action("retry", "retry"));
  }

  /** Without `mayResize` the notice stays as it is, since the rows beneath it must not move. */
  answered(
    answer: Answer,
    { shown, mayResize, isNarrowed }: { shown: number; mayResize: boolean; isNarrowed: boolean },
  ): void {
    const { translator } = this;
    const { results, loss, isSettled } = answer;
    const typed = this.quoted(results.query);
    const insist = results.corrected && this.action("verbatim", "insist", typed);
    const widen = isNarrowed && this.action("everywhere", "widen");
    if (shown === 0 && loss === "pages") return void this.failed();
    if (shown === 0) {
      const headline = translator.label(loss ? "degraded" : "nothing", typed);
      const retry = loss && this.action("retry", "retry");
      return void this.sayInstead(headline, this.text("advice"), insist, widen, retry);
    }

    const isDistant = isSettled && results.distant;
    const remark = isDistant
      ? translator.label("distant", typed)
      : results.corrected && translator.label("corrected", this.quoted(results.mendedQuery ?? results.query));
    if (mayResize)
      replace(this.notice, [remark && element("span", {}, remark), " ", insist, isDistant && widen]);
    this.counted(answer, shown, remark);
  }

  /** The count, and beneath the rows what a failure has cost them. */
  counted({ results, hasMore, loss, isSettled }: Answer, shown: number, remark?: string | false): void {
    const { translator } = this;
    const isFinal = isSettled && !hasMore && loss !== "pages";
    const number = translator.number(shown) + (isFinal ? "" : "+");
    const count = translator.label(shown === 1 && isFinal ? "one" : "count", { count: number });
    const failure =
      loss && translator.label(loss === "ranking" ? "degraded" : navigator.onLine ? "partial" : "offline");
    clearTimeout(this.lateTimer);
    fill(this.count, count).hidden = false;
    replace(this.state, failure ? [element("span", {}, failure), " ", this.action("retry", "retry")] : []);
    // The query is named so that an equal count for a new one is still a change to announce.
    this.announce(`${results.query}: ${count}.`, remark, failure);
  }

  private sayInstead(headline: string, ...rest: Child[]): void {
    this.say({ state: [element("strong", {}, headline), " ", ...rest] });
    this.announce(headline);
  }

  private say({ notice = [], state = [] }: { notice?: Child[]; state?: Child[] }): void {
    clearTimeout(this.lateTimer);
    replace(this.notice, notice);
    replace(this.state, state);
    fill(this.count).hidden = true;
  }

  private announce(...sentences: (string | false | undefined)[]): void {
    const { status } = this.box;
    const text = sentences.filter(Boolean).join(" ");
    clearTimeout(this.timer);
    // Setting the same text again would have it said at every stage.
    this.timer = setTimeout(() => status.textContent === text || fill(status, text), ANNOUNCE_PAUSE_MS);
  }

  /** Isolated, so that a Latin query does not turn the punctuation around it in a right-to-left label. */
  private quoted(query: string): { query: string } {
    return { query: isRightToLeft(this.translator.language) ? `\u2068${query.trim()}\u2069` : query.trim() };
  }

  private text(label: keyof Labels): HTMLElement {
    return element("span", {}, this.translator.label(label));
  }

  private action(label: keyof Labels, action: keyof Actions, values?: { query: string }): HTMLElement {
    return button("action", this.actions[action], this.translator.label(label, values));
  }
}
