import { computed } from "@preact/signals";
import { type Hit, openSite, type Results, type SearchOptions, type Site } from "inkling-search";
import { pause, RERANK_PAUSE_MS } from "../../shared/pause.ts";
import { messageOf } from "../../shared/text.ts";
import { splitPage } from "../route.ts";
import { MODELS, type Shelf } from "../storage/downloads.ts";
import { OWN, type OwnFiles } from "../storage/own-files.ts";
import { VIEWER_URL } from "../storage/stored-files.ts";
import { type Merged, merge } from "./merge.ts";

export const LIMIT = 20;
const RELATED = 5;

/** A hit's id is its page: `<set>/<path>`. */
export interface Answer extends Merged {
  query: string;
  /** Whether no later stage will follow. */
  isFinal: boolean;
  problem?: string;
}

/** Searches the sets and the reader's own files as one. */
export class Finder {
  /** Changes whenever the same query could get another answer. */
  readonly version = computed(() =>
    JSON.stringify([
      this.bundles(),
      this.hasModels(),
      this.own.documents.value,
      this.own.embedded.value === undefined,
    ]),
  );
  private opening: { key: string; site: Promise<Site> } | undefined;

  constructor(
    private readonly shelf: Shelf,
    private readonly own: OwnFiles,
  ) {}

  /** Shows each stage's answer as it comes, until the signal aborts. */
  async search(
    query: string,
    { scope, verbatim, signal }: { scope?: string; verbatim: boolean; signal: AbortSignal },
    show: (answer: Answer) => void,
  ): Promise<void> {
    const options: SearchOptions = { limit: LIMIT, sections: 1, explain: true, verbatim, signal };
    const inSets = async () => {
      const site = await this.site();
      const upTo = site.stages.slice(0, this.hasModels() ? 4 : 2).at(-1);
      return site.stream(query, {
        ...options,
        upTo,
        languages: "all",
        filter: scope ? { set: scope } : undefined,
      });
    };
    const inOwn = async () =>
      (await this.own.collection()).stream(query, {
        ...options,
        upTo: this.hasModels() ? "rerank" : "keyword",
      });
    const sources = [
      ...(scope !== OWN && this.bundles().length > 0 ? [inSets] : []),
      ...((scope ?? OWN) === OWN && this.own.documents.value.length > 0 ? [inOwn] : []),
    ];

    const latest = new Map<unknown, Results>();
    let problem: string | undefined;
    const report = (isFinal: boolean) => {
      const answers = sources.flatMap((source) => latest.get(source) ?? []);
      if (!signal.aborted) show({ query, ...merge(answers), isFinal, problem });
    };
    const run = async (source: (typeof sources)[number]) => {
      for await (const results of await source()) {
        latest.set(source, source === inOwn ? { ...results, hits: results.hits.map(asOwn) } : results);
        if (results.shortfall && results.shortfall.code !== "not-built") problem = results.shortfall.message;
        if (latest.size === sources.length) report(false);
        if (results.stage === "model") await pause(RERANK_PAUSE_MS);
      }
    };
    await Promise.all(
      sources.map((source) =>
        run(source).catch((error) => {
          if (!signal.aborted) problem = messageOf(error);
        }),
      ),
    );
    // The network may have gone, or the host may have another version now. Either changes `version`.
    if (problem && !signal.aborted) await this.shelf.refresh();
    report(true);
  }

  async related(page: string, signal: AbortSignal): Promise<Hit[]> {
    const [set, path] = splitPage(page);
    const options = { limit: RELATED, signal };
    if (set === OWN) return (await (await this.own.collection()).similar(path, options)).map(asOwn);
    return (await this.site()).similar(page, { ...options, filter: { set } });
  }

  private bundles(): string[] {
    return this.shelf.sets.value.map(({ folder }) => VIEWER_URL + folder);
  }

  private hasModels(): boolean {
    return this.shelf.holding(MODELS).saved !== undefined;
  }

  /** One site over all the sets, so that they share the models. Closing it frees those. */
  private site(): Promise<Site> {
    const key = String([this.bundles(), this.hasModels()]);
    if (this.opening?.key !== key) {
      this.opening?.site.then((site) => site.close()).catch(() => {});
      const site = openSite(this.bundles(), { keep: false });
      site.catch(() => {
        if (this.opening?.site === site) this.opening = undefined;
      });
      this.opening = { key, site };
    }
    return this.opening.site;
  }
}

function asOwn(hit: Hit): Hit {
  return { ...hit, id: `${OWN}/${hit.id}` };
}
