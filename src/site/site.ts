import { type ErrorCode, InklingError } from "../errors.ts";
import type { Machine } from "../models/models.ts";
import type { LoadOptions, ModelStage } from "../models/options.ts";
import type { Embedder, PipelineOptions, Settings } from "../search/options.ts";
import type { Sources } from "../search/pipeline.ts";
import type { Stage } from "../search/results.ts";
import { Searcher } from "../search/searcher.ts";
import type { Device } from "../store/manifest.ts";
import { Build, type OpenBundle } from "./build.ts";

/** What a redeploy under an open page looks like; some hosts answer a missing blob with their home page. */
const SIGNS_OF_REDEPLOY: readonly ErrorCode[] = ["blob-missing", "blob-corrupt", "closed"];

export interface SitePipeline extends PipelineOptions {
  /** Embeds queries in place of the bundle's model, and so must give the same vectors. */
  embedder?: Embedder;
}

/** A built site, open for searching. */
export class Site extends Searcher {
  private build!: Build;
  private reopening: Promise<void> | undefined;
  private closed = false;

  private constructor(
    private readonly openBundle: () => Promise<OpenBundle>,
    private readonly machine: Machine,
    private readonly options: SitePipeline,
  ) {
    super(options);
  }

  /** @internal */
  static async open(
    openBundle: () => Promise<OpenBundle>,
    machine: Machine,
    options: SitePipeline,
  ): Promise<Site> {
    const site = new Site(openBundle, machine, options);
    await site.reopen();
    return site;
  }

  /** The stages that this site was indexed for. */
  get stages(): Stage[] {
    return [...this.build.stages];
  }

  /** Where each model runs, once it is loaded. */
  get devices(): Record<ModelStage, Device | undefined> {
    return this.build.models.devices;
  }

  /** How much a visitor downloads, once, for the models of the stages up to this one. */
  async downloadBytes(upTo: Stage = "rerank"): Promise<number> {
    return (await this.build.models.progress(upTo)).totalBytes;
  }

  /** Downloads and starts the models ahead of the first query that needs them. */
  async load(upTo: Stage = "rerank", options: LoadOptions = {}): Promise<void> {
    await this.pin();
    return this.build.models.load(upTo, options);
  }

  /** Stops the workers. What was downloaded stays in IndexedDB. */
  async close(): Promise<void> {
    this.closed = true;
    this.build.close();
  }

  /** @internal */
  protected async pin(): Promise<Sources> {
    if (this.closed)
      throw new InklingError("closed", "This site has been closed. Open it again to search it.");
    if (!this.build.bundle.isAlive()) await this.reopen();
    return this.build;
  }

  /** @internal */
  protected async isOutdated(sources: Sources, code: ErrorCode): Promise<boolean> {
    if (!SIGNS_OF_REDEPLOY.includes(code)) return false;
    if (this.build === sources) await this.reopen().catch(() => {});
    return this.build !== sources;
  }

  /** @internal */
  protected defaultStage({ vector, reranker }: Settings): { upTo: Stage } {
    const { model, rerank } = this.devices;
    if (!model && !vector && !this.options.embedder) return { upTo: "instant" };
    return { upTo: rerank || reranker ? "rerank" : "model" };
  }

  /** Moves to the build that is deployed now, unless that is the one in use and its engine still runs. */
  private reopen(): Promise<void> {
    const open = async () => {
      if (this.closed) return;
      const bundle = await this.openBundle();
      const current = this.build?.bundle;
      const isSame =
        current?.isAlive() && JSON.stringify(current.manifest) === JSON.stringify(bundle.manifest);
      if (this.closed || isSame) return bundle.close();
      this.build?.close();
      this.build = new Build(bundle, this.machine, this.options.embedder);
    };
    this.reopening ??= open().finally(() => {
      this.reopening = undefined;
    });
    return this.reopening;
  }
}
