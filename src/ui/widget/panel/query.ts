import type { Hit, Results, SearchOptions, Site } from "inkling-search";
import { lastStage, type SearchState } from "../../shared/controller.ts";
import type { Holder } from "../../shared/holder.ts";
import type { ModelSwitch } from "./model-switch.ts";
import { isSafeAddress } from "./safe-address.ts";

const PAGE_SIZE = 10;
/** Meaning ranks every page, so without an end a list would scroll through the whole site. */
const MAX_HITS = 100;

export interface Answer {
  site: Site;
  results: Results;
  /** Those of `results`, and then any that scrolling has brought. */
  hits: Hit[];
  hasMore: boolean;
  /** False while a stage that needs no model is still to come. */
  isSettled: boolean;
  /** The same results again, now known to be the last. */
  isRepeat?: boolean;
}

/** One text's search, from its first stage to its last page. */
export class WidgetQuery {
  /** The latest. */
  answer: Answer | undefined;
  hasFailed = false;
  private site!: Site;
  private options: SearchOptions & { limit: number } = { limit: PAGE_SIZE };
  private further: { results: Results; limit: number } | undefined;
  private isFetchingMore = false;

  constructor(
    private readonly text: string,
    private readonly sites: Holder<Site>,
    private readonly models: ModelSwitch,
    private readonly optionsFor: (site: Site) => SearchOptions,
  ) {}

  /** Whether a connection that has come back would give a better answer. */
  get needsNetwork(): boolean {
    return this.hasFailed || this.answer?.results.shortfall?.code === "network";
  }

  /** The controller's source. */
  async *stream(signal: AbortSignal): AsyncGenerator<Results> {
    const site = await this.sites.open();
    signal.throwIfAborted();
    this.site = site;
    this.options = { limit: PAGE_SIZE, ...this.optionsFor(site), signal };
    const usesModels = await this.models.allows(site, this.options);
    signal.throwIfAborted();
    for await (const results of site.stream(this.text, {
      ...this.options,
      upTo: lastStage(site, usesModels),
    })) {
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

  /** The answer with another page of hits, if there is one. After a failure, scrolling asks again. */
  async more(): Promise<Answer | undefined> {
    if (!this.answer?.hasMore || this.isFetchingMore) return undefined;
    const { site, results } = this.answer;
    const limit = (this.further?.limit ?? this.options.limit) + this.options.limit;
    this.isFetchingMore = true;
    const further = await this.askAgain(site, results, { limit, facets: undefined }).catch(() => undefined);
    this.isFetchingMore = false;
    if (!further || this.options.signal?.aborted) return undefined;
    this.further = { results: further, limit };
    return this.answerOf(site, this.answer.results, this.answer.isSettled);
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
    this.answer = { site, results, hits, hasMore, isSettled };
    return this.answer;
  }
}
