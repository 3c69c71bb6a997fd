/** Running the embedder and the reranker: `Models` on the caller's side, and a `Model` in each worker of a pool. */
import { checkStage, STAGES, type Stage } from "../engine/results.ts";
import { InklingError } from "../errors.ts";
import { blobName, type Device, type Manifest, type ModelInfo } from "../format/manifest.ts";
import type { Embedder } from "../pipeline/options.ts";
import type { Thread } from "../rpc/workers.ts";
import { abortable } from "../util/abortable.ts";
import { unit, type Vector } from "../vectors/vectors.ts";
import type { Role } from "./card.ts";
import { assetsOf, downloadBytes, type Rows, readModelFiles } from "./files.ts";
import type { LoadOptions, ModelStage, Progress } from "./options.ts";
import { type CrashGuard, ModelPool, type PoolOptions } from "./pool.ts";

/** Where models run: in a browser's workers, or in Node's threads. */
export interface Platform extends Pick<PoolOptions, "timeoutMs"> {
  /** The devices worth trying, best first. */
  devices(): Promise<Device[]>;
  start(device: Device): Thread;
  guard?(name: string): CrashGuard;
  /** Whether its workers need the bundle's copy of ONNX Runtime. */
  needsRuntime: boolean;
  /** How many workers may share a job. */
  cores: number;
  /** Whether a worker can have threads, as on a page that is cross-origin isolated. */
  hasThreads?: boolean;
}

/** A bundle's embedder and reranker, each loaded when first needed. */
export class Models {
  /** Told whenever a part of a model has been read. */
  readonly listeners = new Set<(stage: ModelStage) => void>();
  private readonly pools: Record<ModelStage, ModelPool>;
  /** The blobs that have been read, with their sizes. */
  private readonly loaded = new Map<string, number>();

  constructor(
    readonly infos: Partial<Record<ModelStage, ModelInfo>>,
    private readonly runtimes: Manifest["runtimes"],
    private readonly read: (name: string) => Promise<Blob>,
    private readonly platform: Platform,
    private readonly rows: Rows = "all",
  ) {
    const { cores, hasThreads } = platform;
    // Passages are many and short, so workers that take one each are faster than threads that share one.
    this.pools = {
      model: this.newPool("model", 1, hasThreads ? cores : 1),
      rerank: this.newPool("rerank", cores),
    };
  }

  /** Where each model runs, once it is loaded. */
  get devices(): Record<ModelStage, Device | undefined> {
    return { model: this.pools.model.device, rerank: this.pools.rerank.device };
  }

  pool(stage: ModelStage): ModelPool {
    if (!this.infos[stage])
      throw new InklingError(
        "not-built",
        `This bundle has no ${stage === "model" ? "embedder" : "reranker"}.`,
      );
    return this.pools[stage];
  }

  async embed(query: string, signal?: AbortSignal): Promise<Vector> {
    const parts = new Map<number, Blob>();
    for (;;) {
      const answer = await this.pool("model").call<Vector | number[]>(
        (model) => model.embedOrAsk(query, parts),
        signal,
      );
      if (!Array.isArray(answer)) return answer;
      const { folder } = this.infos.model!.rows!;
      await Promise.all(
        answer.map(async (number) => parts.set(number, await this.read(blobName(folder, number)))),
      );
    }
  }

  rerank(query: string, passages: string[], signal?: AbortSignal): Promise<number[]> {
    return this.pool("rerank").map(passages, (model, passage) => model.score(query, passage), signal);
  }

  /** A file that several of them need counts once. */
  static async progress(all: readonly Models[], upTo: Stage): Promise<Progress> {
    const assets = all.flatMap((models) =>
      models
        .stagesTo(upTo)
        .map(async (stage) =>
          models.assets(stage, models.devices[stage] ?? (await models.candidates(stage))[0]!),
        ),
    );
    const totalBytes = downloadBytes(await Promise.all(assets));
    const loaded = new Map(all.flatMap(({ loaded }) => [...loaded]));
    const loadedBytes = Math.round([...loaded.values()].reduce((sum, bytes) => sum + bytes, 0));
    return { loadedBytes: Math.min(loadedBytes, totalBytes), totalBytes };
  }

  static async load(all: readonly Models[], upTo: Stage, { onProgress, signal }: LoadOptions): Promise<void> {
    const report = () => void Models.progress(all, upTo).then(onProgress);
    for (const models of all) models.listeners.add(report);
    try {
      for (const models of all)
        for (const stage of models.stagesTo(upTo)) await abortable(models.pools[stage].load(), signal);
    } finally {
      for (const models of all) models.listeners.delete(report);
    }
  }

  newPool(stage: ModelStage, size: number, threads = 1): ModelPool {
    const onPart = (name: string, bytes: number) => {
      const isNew = !this.loaded.has(name);
      this.loaded.set(name, bytes);
      if (isNew) for (const listener of this.listeners) listener(stage);
    };
    return new ModelPool({
      size,
      threads,
      start: this.platform.start,
      timeoutMs: this.platform.timeoutMs,
      guard: (device) => this.platform.guard?.(`${this.infos[stage]!.id}-${device}`),
      devices: () => this.candidates(stage),
      files: (device) => readModelFiles(this.assets(stage, device), this.read, onPart),
    });
  }

  close(): void {
    for (const pool of Object.values(this.pools)) pool.close();
  }

  private stagesTo(upTo: Stage): ModelStage[] {
    checkStage(upTo);
    return (STAGES.slice(2, STAGES.indexOf(upTo) + 1) as ModelStage[]).filter((stage) => this.infos[stage]);
  }

  private async candidates(stage: ModelStage): Promise<Device[]> {
    return (await this.platform.devices()).filter((device) => this.infos[stage]!.graphs[device]);
  }

  private assets(stage: ModelStage, device: Device) {
    const runtime = this.platform.needsRuntime ? this.runtimes?.[device] : undefined;
    return assetsOf(this.infos[stage]!, device, runtime, this.rows);
  }
}

/** Calls a caller's own embedder, and refuses what would spoil the stored vectors. */
export async function embedWith(embedder: Embedder, texts: string[], role: Role): Promise<Vector[]> {
  const vectors = Array.from((await embedder.embed(texts, role)) ?? [], (vector) => unit(vector ?? []));
  const isValid =
    vectors.length === texts.length &&
    vectors.every((vector) => vector.length > 0 && vector.every(Number.isFinite));
  if (!isValid)
    throw new InklingError(
      "model-wrong",
      `The embedder "${embedder.id}" must give a vector of numbers for each text.`,
    );
  return vectors;
}
