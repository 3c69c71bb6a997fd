import { computed } from "@preact/signals";
import { type Hit, openSite, type Results, type SearchOptions, type Site } from "inkling-search";
import { messageOf } from "inkling-search/internal";
import { lastStage, SearchController, type Source } from "../shared/controller.ts";
import { Holder } from "../shared/holder.ts";
import { splitPage } from "./route.ts";
import { type Downloads, MODELS } from "./storage/downloads.ts";
import { OWN, type OwnFiles } from "./storage/own-files.ts";
import { VIEWER_URL } from "./storage/stored-files.ts";

export const LIMIT = 20;
const RELATED = 5;

/** A hit's id is its page: `<set>/<path>`. */
export interface Answer extends Results {
  /** Whether no later stage will follow. */
  isFinal: boolean;
  problem?: string;
}

/** Searches the sets and the reader's own files as one. */
export class ViewerSearch {
  /** Changes whenever the same query could get another answer. */
  readonly version = computed(() =>
    JSON.stringify([
      this.bundles(),
      this.hasModels(),
      this.own.documents.value,
      this.own.embedded.value === undefined,
    ]),
  );
  private readonly controller = new SearchController();
  /** One site over all the sets, so that they share the models. */
  private readonly sites = new Holder(() => openSite(this.bundles(), { keep: false }));

  constructor(
    private readonly downloads: Downloads,
    private readonly own: OwnFiles,
  ) {}

  /** Shows each stage's answer as it comes, until the function that it returns is called. */
  search(
    query: string,
    { scope, verbatim }: { scope?: string; verbatim: boolean },
    show: (answer: Answer) => void,
  ): () => void {
    const options = { limit: LIMIT, sections: 1, verbatim };
    const inSets: Source = (signal) => this.inSets(query, { ...options, signal }, scope);
    const inOwn: Source = (signal) => this.inOwn(query, { ...options, signal });
    const sources = [
      ...(scope !== OWN && this.bundles().length > 0 ? [inSets] : []),
      ...((scope ?? OWN) === OWN && this.own.documents.value.length > 0 ? [inOwn] : []),
    ];
    this.controller.search(sources, async ({ results, isFinal, error, signal }) => {
      const shortfall = results?.shortfall?.code === "not-built" ? undefined : results?.shortfall;
      const problem = error ? messageOf(error) : shortfall?.message;
      // The network may have gone, or the host may have another version now. Either changes `version`.
      if (problem && isFinal) await this.downloads.refresh();
      if (!signal.aborted) show({ query, hits: [], stage: "keyword", ...results, isFinal, problem });
    });
    return () => this.controller.abort();
  }

  async related(page: string, signal: AbortSignal): Promise<Hit[]> {
    const [set, path] = splitPage(page);
    const options = { limit: RELATED, signal };
    if (set === OWN) return (await (await this.own.collection()).similar(path, options)).map(asOwn);
    return (await this.site()).similar(page, { ...options, filter: { set } });
  }

  private async *inSets(query: string, options: SearchOptions, scope?: string) {
    const site = await this.site();
    const [upTo, filter] = [lastStage(site, this.hasModels()), scope ? { set: scope } : undefined];
    yield* site.stream(query, { ...options, upTo, filter, languages: "all" });
  }

  private async *inOwn(query: string, options: SearchOptions) {
    const upTo = this.hasModels() ? "rerank" : "keyword";
    for await (const results of (await this.own.collection()).stream(query, { ...options, upTo }))
      yield { ...results, hits: results.hits.map(asOwn) };
  }

  private bundles(): string[] {
    return this.downloads.sets.value.map(({ folder }) => VIEWER_URL + folder);
  }

  private hasModels(): boolean {
    return this.downloads.copyState(MODELS).saved !== undefined;
  }

  /** Opening another frees the models of the last. */
  private site(): Promise<Site> {
    return this.sites.open(String([this.bundles(), this.hasModels()]));
  }
}

function asOwn(hit: Hit): Hit {
  return { ...hit, id: `${OWN}/${hit.id}` };
}
