import type { Results } from "inkling-search";
import { messageOf } from "inkling-search/internal";
import { button, type Child, element, fill } from "../../shared/dom.ts";
import type { Box } from "../box/box.ts";
import type { Labels } from "../labels/english.ts";
import { isRightToLeft } from "../labels/language.ts";
import type { Translator } from "../labels/translator.ts";
import type { Answer } from "./query.ts";

/** A screen reader would otherwise queue a count for every letter. */
const ANNOUNCE_PAUSE_MS = 200;

type Actions = Record<"retry" | "widen" | "forget" | "insist", () => void>;

/** What the widget says about a search, on the screen and aloud. */
export class Messages {
  /** Above the rows. */
  readonly notice = element("div", { part: "notice" });
  /** In place of the rows. */
  readonly state = element("div", { part: "state" });
  readonly count = element("span", { part: "count", hidden: "" });
  private timer: ReturnType<typeof setTimeout> | undefined;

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

  searching(): void {
    this.say({ state: [this.text("searching")] });
  }

  failed(error: unknown): void {
    const headline = this.translator.label(navigator.onLine ? "failed" : "offline");
    const cause = navigator.onLine && element("small", { lang: "en", dir: "ltr" }, messageOf(error));
    this.say({ state: [element("strong", {}, headline), " ", cause, this.action("retry", "retry")] });
    this.announce(headline);
  }

  /** Without `mayResize` the notice stays as it is, since the rows beneath it must not move. */
  answered(
    { results, hasMore, isSettled }: Answer,
    { shown, mayResize, isNarrowed }: { shown: number; mayResize: boolean; isNarrowed: boolean },
  ): void {
    const { translator } = this;
    const typed = this.quoted(results.query);
    const insist = results.corrected && this.action("verbatim", "insist", typed);
    const widen = isNarrowed && this.action("everywhere", "widen");
    const failure = this.shortfallOf(results);
    if (shown === 0) {
      const headline = translator.label("nothing", typed);
      const advice = failure ?? this.text("advice");
      this.say({ state: [element("strong", {}, headline), " ", advice, insist, widen] });
      return void this.announce(headline, failure?.textContent);
    }

    const isDistant = isSettled && results.distant;
    const remark = isDistant
      ? translator.label("distant", typed)
      : results.corrected && translator.label("corrected", this.quoted(results.mendedQuery ?? results.query));
    if (mayResize)
      replace(this.notice, [remark && element("span", {}, remark), " ", insist, isDistant && widen]);
    replace(this.state, []);
    this.counted(shown, hasMore);
    if (failure) this.count.append(" · ", failure);
    // The query is named so that an equal count for a new one is still a change to announce.
    this.announce(`${results.query}: ${this.countOf(shown, hasMore)}.`, remark, failure?.textContent);
  }

  counted(shown: number, hasMore: boolean): void {
    fill(this.count, this.countOf(shown, hasMore)).hidden = false;
  }

  private shortfallOf({ shortfall }: Results): HTMLElement | undefined {
    if (!shortfall || shortfall.code === "not-built") return undefined;
    const label = shortfall.stage !== "keyword" ? "degraded" : navigator.onLine ? "partial" : "offline";
    return element("span", { title: shortfall.message }, this.translator.label(label));
  }

  private countOf(shown: number, hasMore: boolean): string {
    const count = this.translator.number(shown) + (hasMore ? "+" : "");
    return this.translator.label(shown === 1 && !hasMore ? "one" : "count", { count });
  }

  private say({ notice = [], state = [] }: { notice?: Child[]; state?: Child[] }): void {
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

/** Leaves equal content alone, since a button in it may have the focus. */
function replace(parent: HTMLElement, content: Child[]): void {
  const next = element("div", {}, ...content);
  if (!next.textContent.trim()) fill(parent);
  else if (next.textContent !== parent.textContent) fill(parent, ...next.childNodes);
}
