import type { Vector } from "../meaning/vectors.ts";
import { assetsOf, downloadBytes, readModelFiles } from "../models/files.ts";
import { ModelPool } from "../models/pool.ts";
import type { ModelStage, Sources } from "../search/pipeline.ts";
import type { Stage } from "../search/results.ts";
import type { Device, IndexInfo, ModelInfo } from "../store/manifest.ts";
import type { OpenBundle, Platform } from "./platform.ts";

/** One build of a site, with its engine and models. A query stays with one, so builds are never mixed. */
export class Build implements Sources {
  readonly engine: Sources["engine"];
  /** The models' blobs that have been read, with their sizes. */
  private readonly loaded = new Map<string, number>();
  private readonly index: IndexInfo;
  private readonly pools: Record<ModelStage, ModelPool>;

  constructor(
    readonly bundle: OpenBundle,
    private readonly platform: Platform,
    private readonly onProgress: () => void,
  ) {
    this.engine = bundle.engine;
    this.index = bundle.manifest.indexes[0]!;
    this.pools = { model: this.pool("model", 1), rerank: this.pool("rerank", platform.cores) };
  }

  lacks(stage: Stage): string | undefined {
    if (stage !== "keyword" && !this.index.meaning) return "This site was indexed for keywords only.";
    if (stage === "rerank" && !this.index.reranker) return "This site was indexed without a reranker.";
    return undefined;
  }

  /** The last stage that needs no model to load. */
  readyStage(): Stage {
    if (!this.pools.model.device) return "instant";
    return this.pools.rerank.device ? "rerank" : "model";
  }

  deviceOf(stage: ModelStage): Device | undefined {
    return this.pools[stage].device;
  }

  loadModel(stage: ModelStage): Promise<void> {
    return this.pools[stage].load();
  }

  embed(query: string): Promise<Vector> {
    return this.pools.model.call((model) => model.embed(query, "query"));
  }

  rerank(query: string, passages: string[], signal?: AbortSignal): Promise<number[]> {
    return this.pools.rerank.map(passages, (model, passage) => model.score(query, passage), signal);
  }

  async downloadBytes(stages: readonly ModelStage[]): Promise<number> {
    const assets = stages.map(async (stage) =>
      this.assets(stage, this.deviceOf(stage) ?? (await this.devices(stage))[0]!),
    );
    return downloadBytes(await Promise.all(assets));
  }

  loadedBytes(): number {
    return Math.round([...this.loaded.values()].reduce((sum, bytes) => sum + bytes, 0));
  }

  close(): void {
    this.bundle.close();
    for (const pool of Object.values(this.pools)) pool.close();
  }

  private pool(stage: ModelStage, size: number): ModelPool {
    const read = (name: string) => this.engine((engine) => engine.blob(name));
    return new ModelPool({
      size,
      start: this.platform.startModel,
      devices: () => this.devices(stage),
      files: (device) =>
        readModelFiles(this.assets(stage, device), read, (name, bytes) => {
          this.loaded.set(name, bytes);
          this.onProgress();
        }),
    });
  }

  private model(stage: ModelStage): ModelInfo {
    return stage === "model" ? this.index.meaning!.embedder : this.index.reranker!;
  }

  private async devices(stage: ModelStage): Promise<Device[]> {
    return (await this.platform.devices()).filter((device) => this.model(stage).graphs[device]);
  }

  private assets(stage: ModelStage, device: Device) {
    const runtime = this.platform.needsRuntime ? this.bundle.manifest.runtimes?.[device] : undefined;
    return assetsOf(this.model(stage), device, runtime);
  }
}
