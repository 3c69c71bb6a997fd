import { openSite, type Results, type SearchOptions, type Site } from "inkling-search";
import type { DocSet } from "inkling-search/internal";
import { lastStage } from "../shared/controller.ts";
import { Holder } from "../shared/holder.ts";
import type { Downloads } from "./storage/downloads.ts";
import { VIEWER_URL } from "./storage/stored-files.ts";

/** Some of the sets as one site, so that they share scores and models. It is opened again when they change. */
export class JoinedSets {
  /** The one whose models are in memory. */
  private static withModels: JoinedSets | undefined;
  private readonly holder = new Holder(() => openSite(this.bundles(), { keep: false }));

  constructor(
    private readonly downloads: Downloads,
    private readonly sets: () => DocSet[],
  ) {}

  /** Changes whenever the same query could get another answer. */
  key(): string {
    return String([this.bundles(), this.hasModels()]);
  }

  open(): Promise<Site> {
    return this.holder.open(this.key());
  }

  close(): void {
    this.holder.close();
  }

  async *stream(query: string, options: SearchOptions): AsyncGenerator<Results> {
    const site = await this.open();
    // Else this stream would end that of a newer query.
    options.signal?.throwIfAborted();
    for await (const results of site.stream(query, { ...options, upTo: lastStage(site, this.hasModels()) })) {
      if (results.stage === "model" && JoinedSets.withModels !== this) {
        JoinedSets.withModels?.close();
        JoinedSets.withModels = this;
      }
      yield results;
    }
  }

  /** The best answer that needs no model. */
  async glance(query: string, options: SearchOptions): Promise<Results> {
    const site = await this.open();
    return site.search(query, { ...options, upTo: lastStage(site, false) });
  }

  private bundles(): string[] {
    return this.sets().map(({ folder }) => VIEWER_URL + folder);
  }

  /** A search must not download models that the reader has not installed. */
  private hasModels(): boolean {
    return this.sets().every((set) => this.downloads.hasModelsOf(set));
  }
}
