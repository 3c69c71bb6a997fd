import { abortable } from "../async/abortable.ts";
import { codeOf, type ErrorCode, InklingError } from "../errors.ts";
import { checkSearch } from "../search/options.ts";
import { type ModelStage, runStages } from "../search/pipeline.ts";
import { type Results, type SearchOptions, STAGES, type Stage } from "../search/results.ts";
import type { Device } from "../store/manifest.ts";
import { Build } from "./build.ts";
import type { Platform } from "./platform.ts";

/** What a redeploy under an open page looks like; some hosts answer a missing blob with their home page. */
const SIGNS_OF_REDEPLOY: readonly (ErrorCode | undefined)[] = ["blob-missing", "blob-corrupt", "closed"];

export interface LoadOptions {
  onProgress?(progress: { loadedBytes: number; totalBytes: number }): void;
  /** Stops the waiting. The download goes on until `close`. */
  signal?: AbortSignal;
}

/** A built site, open for searching. */
export class Site {
  private build!: Build;
  private reopening: Promise<void> | undefined;
  private latestStream: AbortController | undefined;
  private readonly progressListeners = new Set<() => void>();
  private closed = false;

  private constructor(private readonly platform: Platform) {}

  /** @internal */
  static async open(platform: Platform): Promise<Site> {
    const site = new Site(platform);
    await site.reopen();
    return site;
  }

  /** The stages that this site was indexed for. */
  get stages(): Stage[] {
    return STAGES.filter((stage) => !this.build.lacks(stage));
  }

  /** Where each model runs, once it is loaded. */
  get devices(): Record<ModelStage, Device | undefined> {
    return { model: this.build.deviceOf("model"), rerank: this.build.deviceOf("rerank") };
  }

  /** Resolves with the last stage's results. Searches do not cancel each other; pass a signal for that. */
  async search(query: string, options: SearchOptions = {}): Promise<Results> {
    let last!: Results;
    for await (last of this.run(query, options, false));
    return last;
  }

  /** Gives each stage's results as they come. A newer stream ends an older one, which then gives no more. */
  stream(query: string, options: SearchOptions = {}): AsyncGenerator<Results> {
    this.latestStream?.abort();
    this.latestStream = new AbortController();
    const superseded = this.latestStream.signal;
    const signal = options.signal ? AbortSignal.any([options.signal, superseded]) : superseded;
    return endingQuietly(this.run(query, { ...options, signal }, true), superseded);
  }

  /** How much a visitor downloads, once, for the models of the stages up to this one. */
  downloadBytes(upTo: Stage = "rerank"): Promise<number> {
    return this.build.downloadBytes(this.modelStages(upTo));
  }

  /** Downloads and starts the models ahead of the first query that needs them. */
  async load(upTo: Stage = "rerank", { onProgress, signal }: LoadOptions = {}): Promise<void> {
    await this.ensureOpen();
    const { build } = this;
    const totalBytes = await this.downloadBytes(upTo);
    const report = () => onProgress?.({ loadedBytes: Math.min(build.loadedBytes(), totalBytes), totalBytes });
    this.progressListeners.add(report);
    try {
      for (const stage of this.modelStages(upTo)) await abortable(build.loadModel(stage), signal);
    } finally {
      this.progressListeners.delete(report);
    }
  }

  /** Stops the workers. What was downloaded stays in IndexedDB. */
  async close(): Promise<void> {
    this.closed = true;
    this.build.close();
  }

  private modelStages(upTo: Stage): ModelStage[] {
    checkSearch("", { upTo });
    return this.stages.slice(2, STAGES.indexOf(upTo) + 1) as ModelStage[];
  }

  private async *run(
    query: string,
    options: SearchOptions,
    everyStage: boolean,
    mayRestart = true,
  ): AsyncGenerator<Results> {
    checkSearch(query, options);
    const { signal } = options;
    await this.ensureOpen();
    const { build } = this;
    const isOutdated = async (code?: ErrorCode) => {
      if (!mayRestart || !SIGNS_OF_REDEPLOY.includes(code)) return false;
      if (this.build === build)
        await abortable(
          this.reopen().catch(() => {}),
          signal,
        );
      return this.build !== build;
    };

    const stages = runStages(build, query, {
      ...options,
      upTo: options.upTo ?? build.readyStage(),
      everyStage,
    });
    try {
      for (;;) {
        const { done, value: results } = await abortable(stages.next(), signal);
        if (done) return;
        if (await isOutdated(results.shortfall?.code)) break;
        for (const link of results.hits.flatMap((hit) => [hit, ...hit.sections])) {
          link.url = this.platform.resolve(link.url, build.bundle.manifest);
        }
        signal?.throwIfAborted();
        yield results;
      }
    } catch (error) {
      if (!(await isOutdated(codeOf(error)))) throw error;
    }
    yield* this.run(query, options, everyStage, false);
  }

  private async ensureOpen(): Promise<void> {
    if (this.closed)
      throw new InklingError("closed", "This site has been closed. Open it again to search it.");
    if (!this.build.bundle.isAlive()) await this.reopen();
  }

  /** Moves to the build that is deployed now, unless that is the one in use and its engine still runs. */
  private reopen(): Promise<void> {
    const open = async () => {
      if (this.closed) return;
      const bundle = await this.platform.open();
      const current = this.build?.bundle;
      const isSame =
        current?.isAlive() && JSON.stringify(current.manifest) === JSON.stringify(bundle.manifest);
      if (this.closed || isSame) return bundle.close();
      this.build?.close();
      this.build = new Build(bundle, this.platform, () => {
        for (const listener of this.progressListeners) listener();
      });
    };
    this.reopening ??= open().finally(() => {
      this.reopening = undefined;
    });
    return this.reopening;
  }
}

async function* endingQuietly(
  results: AsyncGenerator<Results>,
  superseded: AbortSignal,
): AsyncGenerator<Results> {
  try {
    yield* results;
  } catch (error) {
    if (error !== superseded.reason) throw error;
  }
}
