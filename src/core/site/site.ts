/** A built site, wherever it is opened: its indexes, languages, models and redeploys. */
import type { Stage } from "../engine/results.ts";
import { type ErrorCode, InklingError } from "../errors.ts";
import { type Device, isSameBuild, type Manifest } from "../format/manifest.ts";
import { Models, type Platform } from "../inference/models.ts";
import type { LoadOptions, ModelStage } from "../inference/options.ts";
import type { Embedder, PipelineOptions, Settings } from "../pipeline/options.ts";
import { Searcher } from "../pipeline/searcher.ts";
import type { Sources } from "../pipeline/state.ts";
import { shared } from "../util/memoize.ts";
import { Build, type OpenBundle } from "./build.ts";
import type { CurrentPage } from "./current-page.ts";
import { type Selection, select } from "./selection.ts";

/** What a redeploy under an open page looks like; some hosts answer a missing blob with their home page. */
const SIGNS_OF_REDEPLOY: readonly ErrorCode[] = ["blob-missing", "blob-corrupt"];

/** Opens the build that is deployed now. If that is `current`, it may give that back. */
type Opener = (current?: OpenBundle) => Promise<OpenBundle>;

type LanguagesOption = Pick<Settings, "languages">;

export interface SitePipeline extends PipelineOptions {
  /** Embeds queries in place of the bundle's model, and so must give the same vectors. */
  embedder?: Embedder;
}

/** A built site, open for searching. */
export class Site extends Searcher {
  private build!: Build;
  private closed = false;

  private constructor(
    private readonly openBundle: Opener,
    private readonly platform: Platform,
    private readonly options: SitePipeline,
  ) {
    super(options);
  }

  /** @internal */
  static async open(openBundle: Opener, platform: Platform, options: SitePipeline): Promise<Site> {
    const site = new Site(openBundle, platform, options);
    await site.reopen();
    return site;
  }

  /** The stages that this site was indexed for, in the language that it searches by default. */
  get stages(): Stage[] {
    return this.select().stages;
  }

  /** Where each model runs, once it is loaded. */
  get devices(): Record<ModelStage, Device | undefined> {
    return this.select().devices;
  }

  /** The commonest first. */
  get languages(): string[] {
    return [...this.build.languages];
  }

  /** The values of `metadata.version`, newest first. */
  get versions(): string[] {
    return this.gather(({ versions }) => versions?.map(([name]) => name));
  }

  /** The keys of metadata that pages offer to filter by. */
  get filters(): string[] {
    return this.gather(({ filters }) => filters);
  }

  /** The keys of metadata that pages offer to sort by. */
  get sorts(): string[] {
    return this.gather(({ sorts }) => sorts);
  }

  /** The language and the version of the page being read, where the site has them. */
  get reading(): CurrentPage {
    return this.build.reading;
  }

  /** How much a visitor downloads, once, for the models of the stages up to this one. */
  async downloadBytes(upTo: Stage = "rerank", { languages }: LanguagesOption = {}): Promise<number> {
    const { models, codeBytes } = this.select(languages);
    const { totalBytes } = await Models.progress(models, upTo);
    return totalBytes && totalBytes + codeBytes;
  }

  /** How much of the index and the models has been fetched since the site was opened. */
  async fetchedBytes(): Promise<number> {
    return (await this.build.bundle.fetchedBytes?.()) ?? 0;
  }

  /** Downloads and starts the models ahead of the first query that needs them. */
  async load(upTo: Stage = "rerank", options: LoadOptions & LanguagesOption = {}): Promise<void> {
    const { build, models } = await this.pin(options);
    return Models.load(models, upTo, options).catch((error) => {
      if (this.build === build) throw error;
      return this.load(upTo, options);
    });
  }

  /**
   * Moves to the build that is deployed now, and says whether that is another. Queries go on meanwhile, and start again
   * if it is. Where the host cannot be asked, the site stays as it is.
   */
  async refresh(): Promise<boolean> {
    const { build } = this;
    if (!this.closed) await this.look().catch(() => {});
    return this.build !== build;
  }

  /** @internal Tells one build from another, since folders are named for their content. */
  get buildId(): string {
    return this.gather(({ folders }) => Object.keys(folders)).join();
  }

  /** @internal */
  async pageIds(): Promise<string[]> {
    return (await this.pin({ languages: "all" })).engine.pageIds();
  }

  /** Stops the workers. What was downloaded stays in IndexedDB. */
  async close(): Promise<void> {
    this.closed = true;
    this.build.close();
  }

  /** @internal */
  protected async pin(options: Pick<Settings, "languages" | "signal">): Promise<Selection> {
    if (this.closed)
      throw new InklingError("closed", "This site has been closed. Open it again to search it.");
    return select(this.build, options);
  }

  /** @internal */
  protected async isOutdated(sources: Sources, code: ErrorCode): Promise<boolean> {
    const { build } = sources as Selection;
    const mayMove = SIGNS_OF_REDEPLOY.includes(code) || (code === "network" && build.bundle.hasFallback);
    if (mayMove && this.build === build) await this.reopen().catch(() => {});
    return this.build !== build;
  }

  /** @internal */
  protected defaultStage({ vector, reranker, languages }: Settings): { upTo: Stage } {
    const { model, rerank } = this.select(languages).devices;
    if (!model && !vector && !this.options.embedder) return { upTo: "instant" };
    return { upTo: rerank || reranker ? "rerank" : "model" };
  }

  private select(languages?: Settings["languages"]): Selection {
    return select(this.build, { languages });
  }

  private gather(of: (manifest: Manifest) => string[] | undefined): string[] {
    return [...new Set(this.build.bundle.manifests.flatMap((manifest) => of(manifest) ?? []))];
  }

  private readonly look = shared(async () => {
    if (!(await this.build.bundle.isSettled?.())) await this.reopen();
  });

  /** Moves to the build that is deployed now, unless that is the one in use. */
  private readonly reopen = shared(async () => {
    if (this.closed) return;
    const current = this.build?.bundle;
    const bundle = await this.openBundle(current);
    if (bundle === current) return;
    if (this.closed || (current && isSameBuild(current.manifests, bundle.manifests))) return bundle.close?.();
    if (bundle.manifests.some(({ indexes }) => indexes.length === 0)) {
      bundle.close?.();
      throw new InklingError("no-index", 'This bundle holds only models. Run "inkling index" on the site.');
    }
    this.build?.close();
    this.build = new Build(bundle, this.platform, this.options.embedder);
  });
}
