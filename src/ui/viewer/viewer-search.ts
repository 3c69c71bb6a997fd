import { computed } from "@preact/signals";
import { type Hit, InklingError, type Results, type SearchOptions } from "inkling-search";
import { forgetCrashes } from "inkling-search/internal";
import { SearchController, type SearchState, type Source } from "../shared/controller.ts";
import { splitPage } from "./route.ts";
import { type Omission, SetSearch } from "./set-search.ts";
import { type Downloads, MODELS } from "./storage/downloads.ts";
import { OWN, type OwnFiles } from "./storage/own-files.ts";
import { causeOf, namesOf } from "./storage/problems.ts";

export const LIMIT = 20;
const RELATED = 5;

/** A hit's id is its page: `<set>/<path>`. */
export interface Answer extends Results {
  /** Whether no later stage will follow. */
  isFinal: boolean;
  /** Why there may be more to find, in a reader's words. */
  problem?: string;
}

/** Searches the sets and the reader's own files as one. */
export class ViewerSearch {
  /** Changes whenever the same query could get another answer. */
  readonly version = computed(() =>
    JSON.stringify([
      this.sets.version(),
      this.outOfReach(),
      this.hasModels(),
      this.own.documents.value,
      this.own.embedded.value === undefined,
    ]),
  );
  private readonly controller = new SearchController();
  private readonly sets: SetSearch;
  private last: { query: string; version: string } | undefined;

  constructor(
    private readonly downloads: Downloads,
    private readonly own: OwnFiles,
  ) {
    this.sets = new SetSearch(downloads);
  }

  /** Shows each stage's answer as it comes, until the function that it returns is called. */
  search(
    query: string,
    { scope, verbatim }: { scope?: string; verbatim: boolean },
    show: (answer: Answer) => void,
  ): () => void {
    const options = { limit: LIMIT, sections: 1, verbatim };
    const outOfReach = scope ? undefined : this.outOfReach();
    this.lookForRedeploy(query);
    let omission: Omission | undefined;
    const inSets: Source = (signal) =>
      this.sets.stream(query, { ...options, signal, scope }, (latest) => {
        omission = latest;
      });
    const inOwn: Source = (signal) => this.inOwn(query, { ...options, signal });
    const sources = [
      ...(scope !== OWN && this.downloads.sets.value.length > 0 ? [inSets] : []),
      ...((scope ?? OWN) === OWN && this.own.documents.value.length > 0 ? [inOwn] : []),
    ];
    this.controller.search(sources, async (state) => {
      const { results, isFinal, signal } = state;
      const problem = problemOf(state, omission ?? outOfReach);
      // The network may have gone, or the host may have another version now. Either changes `version`.
      if (
        isFinal &&
        (problem || !results?.hits.length || results.distant) &&
        this.sets.hosted(scope).length > 0
      )
        await this.downloads.host.check();
      if (!signal.aborted) show({ query, hits: [], stage: "keyword", ...results, isFinal, problem });
    });
    return () => this.controller.abort();
  }

  /** Makes the next search a fresh try, which waits on no hung request and spares no model that has failed. */
  reset(): void {
    this.controller.abort();
    this.sets.close();
    forgetCrashes();
  }

  async related(page: string, signal: AbortSignal): Promise<Hit[]> {
    const [set, path] = splitPage(page);
    const options = { limit: RELATED, signal };
    if (set === OWN) return (await (await this.own.collection()).similar(path, options)).map(asOwn);
    return this.sets.similar(set, page, options);
  }

  /** Asks the host at a new query or a retry, but not at each letter, nor when its own answer caused the search. */
  private lookForRedeploy(query: string): void {
    const { last } = this;
    this.last = { query, version: this.version.peek() };
    if (last?.version !== this.last.version) return;
    const isEdit = query.length > 1 && query !== last.query && query[0] === last.query[0];
    if (!isEdit) this.downloads.host.check();
  }

  private async *inOwn(query: string, options: SearchOptions) {
    const upTo = this.hasModels() ? "rerank" : "keyword";
    for await (const results of (await this.own.collection()).stream(query, { ...options, upTo }))
      yield { ...results, hits: results.hits.map(asOwn) };
  }

  /** What cannot be searched for want of the host's catalog. */
  private outOfReach(): Omission | undefined {
    const [sets, hasFailed] = [this.downloads.setsOutOfReach.value, this.downloads.host.isUnreachable.value];
    const isAllUnknown = hasFailed && this.downloads.sets.value.length === 0;
    return sets.length > 0 || isAllUnknown ? { sets, hasFailed } : undefined;
  }

  private hasModels(): boolean {
    return this.downloads.copyState(MODELS).saved !== undefined;
  }
}

function problemOf({ results, error }: SearchState, omission: Omission | undefined): string | undefined {
  const shortfall = results?.shortfall?.code === "not-built" ? undefined : results?.shortfall;
  const failure = error ?? (shortfall && new InklingError(shortfall.code, shortfall.message));
  if (failure) return `The search could not be finished. ${causeOf(failure)}`;
  if (!omission) return undefined;
  const names = namesOf(omission.sets);
  return omission.hasFailed
    ? `The host cannot be reached, so ${names} could not be searched.`
    : `Still waiting for the host, to search ${names}.`;
}

function asOwn(hit: Hit): Hit {
  return { ...hit, id: `${OWN}/${hit.id}` };
}
