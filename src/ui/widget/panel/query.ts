import type { Hit, Results, SearchOptions, Site } from "inkling-search";
import { lastStage, type SearchState } from "../../shared/controller.ts";
import type { Holder } from "../../shared/holder.ts";
import type { Place } from "../history-entry.ts";
import type { ModelSwitch } from "./model-switch.ts";
import { isSafeAddress } from "./safe-address.ts";

const PAGE_SIZE = 10;
/** Meaning ranks every page, so without an end a list would scroll through the whole site. */
const MAX_HITS = 100;

/** What a failure has cost an answer: pages that belong in it, or only the models' ranking. */
export type Loss = "pages" | "ranking";

export interface Answer {
  site: Site;
  results: Results;
  /** Those of `results`, and then any that scrolling has brought. */
  hits: Hit[];
  hasMore: boolean;
  loss: Loss | undefined;
  /** False while a stage that needs no model is still to come. */
  isSettled: boolean;
  /** The same results again, now known to be the last. */
  isRepeat?: boolean;
}

/** One text's search, from its first stage to its last page. */
export class WidgetQuery {
  /** The latest. */
  answer: Answer | undefined;
  /** In its first page or a later one. */
  hasFailed = false;
  private site!: Site;
  /** That of the first results. */
  private build: string | undefined;
  private pageSize = PAGE_SIZE;
  private options: SearchOptions & { limit: number } = { limit: PAGE_SIZE };
  private further: { results: Results; limit: number } | undefined;
  private isFetchingMore = false;

  constructor(
    private readonly text: string,
    private readonly sites: Holder<Site>,
    private readonly models: ModelSwitch,
    private readonly optionsFor: (site: Site) => SearchOptions,
    /** Where the visitor was in an earlier list for this text. */
    readonly place?: Place,
  ) {}

  /** Whether the site has moved to another build, whose pages must not join these. */
  get isOutdated(): boolean {
    return this.build !== undefined && this.build !== this.site.buildId;
  }

  /** Whether a host that answers again would give a better answer. */
  get needsNetwork(): boolean {
    const { loss, results } = this.answer ?? {};
    return this.hasFailed || loss === "pages" || results?.shortfall?.code === "network";
  }

  /** The build under which the order of the rows is worth keeping. What the first page lacked may belong at its top. */
  get orderedBuild(): string | undefined {
    return this.answer && lossOf(this.answer.results) !== "pages" ? this.build : undefined;
  }

  /** The controller's source. */
  async *stream(signal: AbortSignal): AsyncGenerator<Results> {
    const site = await this.sites.open();
    signal.throwIfAborted();
    this.site = site;
    const { limit = PAGE_SIZE, ...options } = this.optionsFor(site);
    const pages = Math.ceil((this.place?.keys.length || 1) / limit);
    this.pageSize = limit;
    this.options = { ...options, limit: pages * limit, signal };
    const usesModels = await this.models.allows(site, this.options);
    signal.throwIfAborted();
    for await (const results of site.stream(this.text, {
      ...this.options,
      upTo: lastStage(site, usesModels),
    })) {
      this.build ??= site.buildId;
      yield await this.withOpenCounts(site, results);
      signal.throwIfAborted();
      this.models.offer(site, this.options);
      // Only now, so that the models do not take the line from the first two stages.
      if (usesModels && results.stage === "instant" && !results.shortfall)
        this.models.load(site, this.options);
    }
  }

  /** What there is to show of a state of the controller, if anything is new. */
  accept({ results, isFinal }: SearchState): Answer | undefined {
    if (!results || (isFinal && this.answer?.isSettled)) return undefined;
    return {
      ...this.answerOf(this.site, results, isFinal || results.stage !== "keyword"),
      isRepeat: isFinal,
    };
  }

  get mayAskForMore(): boolean {
    return this.answer?.hasMore === true && !this.isFetchingMore;
  }

  /** The answer with another page of hits. After a failure, it may be asked for again. */
  async more(): Promise<Answer> {
    const { site, results } = this.answer!;
    const limit = (this.further?.limit ?? this.options.limit) + this.pageSize;
    this.isFetchingMore = true;
    try {
      this.further = { results: await this.askAgain(site, results, { limit, facets: undefined }), limit };
    } finally {
      this.isFetchingMore = false;
    }
    this.hasFailed = false;
    return this.answerOf(site, this.answer!.results, this.answer!.isSettled);
  }

  /** A key's values are alternatives, so each is counted as if none of them were chosen. */
  private async withOpenCounts(site: Site, results: Results): Promise<Results> {
    const { filter = {}, facets = [] } = this.options;
    const countsOf = async (key: string) => {
      const options = { filter: { ...filter, [key]: undefined }, facets: [key], sections: 1 };
      return (await this.askAgain(site, results, options)).facets;
    };
    const counts = await Promise.all(facets.filter((key) => key in filter).map(countsOf));
    return counts.length > 0 ? { ...results, facets: Object.assign({}, results.facets, ...counts) } : results;
  }

  /** Without the reranker, which only reorders the pages that are on the screen already. */
  private askAgain(site: Site, { stage }: Results, options: SearchOptions): Promise<Results> {
    return site.search(this.text, {
      ...this.options,
      ...options,
      upTo: stage === "rerank" ? "model" : stage,
    });
  }

  private answerOf(site: Site, results: Results, isSettled: boolean): Answer {
    const all = [...results.hits, ...(this.further?.results.hits ?? [])];
    const hits = all.filter(
      (hit, at) =>
        all.findIndex(({ url }) => url === hit.url) === at &&
        [hit, ...hit.sections].every(({ url }) => isSafeAddress(url)),
    );
    const { results: longest, limit } = this.further ?? { results, limit: this.options.limit };
    const hasMore = longest.hits.length >= limit && limit < MAX_HITS && !results.distant;
    const loss = lossOf(longest) === "pages" ? "pages" : lossOf(results);
    // That nothing is close is not known while pages are missing.
    const shown = results.distant && loss === "pages" ? [] : this.inKeptOrder(hits);
    this.answer = { site, results, hits: shown, hasMore, loss, isSettled };
    return this.answer;
  }

  /** Held rows and later pages give a list an order that no one search does. */
  private inKeptOrder(hits: Hit[]): Hit[] {
    if (!this.place || this.place.build !== this.build) return hits;
    const { keys } = this.place;
    const kept = keys.flatMap((key) => hits.filter(({ url }) => url === key));
    return [...new Set([...kept, ...hits])];
  }
}

function lossOf({ shortfall }: Results): Loss | undefined {
  if (!shortfall || shortfall.code === "not-built") return undefined;
  return shortfall.stage === "keyword" || shortfall.stage === "instant" ? "pages" : "ranking";
}
