import { codeOf, InklingError } from "../../core/errors.ts";
import { embedWith, Models, type Platform } from "../../core/inference/models.ts";
import type { ModelPool } from "../../core/inference/pool.ts";
import type { Embedder } from "../../core/pipeline/options.ts";
import type { Supervisor } from "../../core/rpc/supervisor.ts";
import { lazy } from "../../core/util/memoize.ts";
import type { Vector } from "../../core/vectors/vectors.ts";
import type { Events } from "./events.ts";
import type { PriorityGate } from "./priority-gate.ts";
import type { ModelsPlace, ReaderWorker } from "./reader-worker.ts";

/** Below this many chunks, starting more workers costs more than they save. */
const MIN_BULK_CHUNKS = 48;
const CHUNKS_A_WORKER = 16;

/** A collection's models: those of a bundle, with the caller's own embedder in place of the bundle's if there is one. */
export class CollectionModels {
  /** Once the manifest has been read. */
  loaded: Models | undefined;
  /** Extra workers for a long job. Queries keep a worker of their own. */
  private bulkPool: ModelPool | undefined;
  private closed = false;

  constructor(
    private readonly place: ModelsPlace | undefined,
    private readonly own: Embedder | undefined,
    private readonly platform: Platform,
    private readonly reader: Supervisor<ReaderWorker>,
    private readonly events: Events,
  ) {}

  get batchSize(): number {
    return CHUNKS_A_WORKER * (this.bulkPool ? this.platform.cores : 1);
  }

  get isEmbedderReady(): boolean {
    return !!(this.own ?? this.loaded?.devices.model);
  }

  /** Why there will be no models, where that is known without looking for them. */
  get refusal(): InklingError | undefined {
    return this.place ? undefined : missing("The collection was opened with models: false.");
  }

  readonly bundle = lazy(async () => {
    const { place, reader } = this;
    if (!place) throw this.refusal;
    const advice = `Run "inkling models" to put them at ${place.url}.`;
    const { models, indexes, runtimes } = await reader
      .call((api) => api.manifest(place))
      .catch((error) => {
        throw codeOf(error) === "no-index" ? missing(advice) : error;
      });
    const { embedder, reranker } = models ?? {
      embedder: indexes[0]?.meaning?.embedder,
      reranker: indexes[0]?.reranker,
    };
    if (!embedder) throw missing(advice);
    const read = (name: string) => reader.call((api) => api.blob(place, name));
    const loaded = new Models(
      { model: this.own ? undefined : embedder, rerank: reranker },
      runtimes,
      read,
      this.platform,
    );
    loaded.listeners.add(async (stage) =>
      this.events.emit("download", await Models.progress([loaded], stage)),
    );
    if (this.closed) loaded.close();
    this.loaded = loaded;
    return loaded;
  });

  async embedderId(): Promise<string> {
    return this.own?.id ?? (await this.bundle()).infos.model!.id;
  }

  async loadEmbedder(): Promise<void> {
    if (!this.own) await (await this.bundle()).pool("model").load();
  }

  async embedQuery(query: string, signal?: AbortSignal): Promise<Vector> {
    return this.own
      ? (await embedWith(this.own, [query], "query"))[0]!
      : (await this.bundle()).embed(query, signal);
  }

  /** `backlog` is how many chunks are waiting in all. */
  async embedPassages(passages: string[], backlog: number, queries: PriorityGate): Promise<Vector[]> {
    await queries.wait();
    if (this.own) return embedWith(this.own, passages, "passage");
    const models = await this.bundle();
    const isWorthIt =
      backlog >= MIN_BULK_CHUNKS && this.platform.cores > 1 && models.devices.model !== "webgpu";
    if (isWorthIt && !this.closed) this.bulkPool ??= models.newPool("model", this.platform.cores);
    return (this.bulkPool ?? models.pool("model")).map(passages, async (model, passage) => {
      await queries.wait();
      return model.embed(passage, "passage");
    });
  }

  closeBulkPool(): void {
    this.bulkPool?.close();
    this.bulkPool = undefined;
  }

  close(): void {
    this.closed = true;
    this.closeBulkPool();
    this.loaded?.close();
  }
}

function missing(cause: string): InklingError {
  return new InklingError("no-models", `There are no models, so search is by keyword. ${cause}`);
}
