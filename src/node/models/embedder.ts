import { availableParallelism, totalmem } from "node:os";
import type { Remote } from "comlink";
import { type Chunk, passageOf } from "../../core/documents/chunks.ts";
import type { ModelInfo } from "../../core/format/manifest.ts";
import type { ModelPool } from "../../core/inference/pool.ts";
import { groupBy } from "../../core/util/maps.ts";
import { plural } from "../../core/util/plural.ts";
import { type Matrix, toInt8, type Vector } from "../../core/vectors/vectors.ts";
import { fingerprint } from "../io/files.ts";
import type { Reporter } from "../io/reporter.ts";
import type { BuildModel } from "./build-model.ts";
import type { ModelCache } from "./model-cache.ts";
import { VectorCache } from "./vector-cache.ts";

/** A thread's memory as a multiple of the model's download, with room to spare for the index. */
const MEMORY_A_MODEL_BYTE = 20;
const PIECES_A_BATCH = 64;
/** Of a larger vocabulary, such as a multilingual one, a site uses so little that whole batches would be wasted. */
const MAX_BATCHED_VOCABULARY = 65_536;

/** The embedding model at build time: on every core, and never twice for the same input. */
export class BuildEmbedder {
  private constructor(
    readonly info: ModelInfo,
    readonly dimensions: number,
    readonly pool: ModelPool<BuildModel>,
    readonly cache: VectorCache,
    private readonly reporter: Reporter,
  ) {}

  static async open(info: ModelInfo, models: ModelCache, reporter: Reporter): Promise<BuildEmbedder> {
    const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
    const fitting = Math.max(
      1,
      Math.floor(memory / (MEMORY_A_MODEL_BYTE * (info.weights.bytes + (info.rows?.bytes ?? 0)))),
    );
    const pool = models.pool(info, Math.min(availableParallelism(), fitting));
    try {
      const dimensions = (await pool.call((model) => model.knownAnswers())).length;
      const key = fingerprint([models.runtime, info.id, info.graphs.wasm.folder]);
      return new BuildEmbedder(
        info,
        dimensions,
        pool,
        new VectorCache(models.folder, key, dimensions),
        reporter,
      );
    } catch (error) {
      pool.close();
      throw error;
    }
  }

  /** `embeddedChunks` is how many the model read, as against those found in the cache. */
  async embedChunks(
    chunks: readonly Chunk[],
  ): Promise<{ vectors: Matrix<Int8Array>; embeddedChunks: number }> {
    const { matrix, missing, put } = this.fromCache(
      chunks.map((chunk) => VectorCache.keyOf(passageOf(chunk))),
    );
    const jobs = Array.from(missing, ([key, [row]]) => ({ key, chunk: chunks[row!]! }));
    await this.work(
      plural(jobs.length, "chunk"),
      jobs,
      // Length predicts the time left better than a count does.
      ({ chunk }) => passageOf(chunk).length,
      async (model, { key, chunk }) => put(key, await model.embed(passageOf(chunk), "passage")),
    );
    return { vectors: matrix, embeddedChunks: jobs.length };
  }

  /** A piece is always embedded with the same neighbours, so that its vector does not depend on the site. */
  async embedPieces(ids: readonly number[]): Promise<Matrix<Int8Array>> {
    const keyOf = (id: number) => VectorCache.keyOf([id]);
    const { matrix, missing, put } = this.fromCache(ids.map(keyOf));
    const count = missing.size > 0 ? await this.pool.call((model) => model.pieceCount()) : 0;
    const size = count <= MAX_BATCHED_VOCABULARY ? PIECES_A_BATCH : 1;
    const firsts = new Set(Array.from(missing.values(), ([row]) => size * Math.floor(ids[row!]! / size)));
    const batches = Array.from(firsts, (first) =>
      Array.from({ length: Math.min(size, count - first) }, (_, at) => first + at),
    );
    await this.work(
      "word pieces",
      batches,
      ({ length }) => length,
      async (model, batch) => {
        for (const [at, vector] of (await model.embedPieces(batch)).entries()) put(keyOf(batch[at]!), vector);
      },
    );
    return matrix;
  }

  /** A row for each key. `missing` has the rows that wait for each key, and `put` fills them and the cache. */
  private fromCache(keys: readonly string[]) {
    const columns = this.dimensions;
    // Shared, so that a thread can read it without a copy.
    const matrix = { values: new Int8Array(new SharedArrayBuffer(keys.length * columns)), columns };
    const missing = groupBy(keys.keys(), (row) => keys[row]!);
    const fill = (key: string, vector: ArrayLike<number>) => {
      for (const row of missing.get(key) ?? []) matrix.values.set(vector, row * columns);
      missing.delete(key);
    };
    this.cache.scan((key) => missing.has(key), fill);
    const put = (key: string, vector: Vector) => {
      const levels = toInt8(vector);
      this.cache.put(key, levels);
      fill(key, levels);
    };
    return { matrix, missing, put };
  }

  private async work<Job>(
    label: string,
    jobs: readonly Job[],
    sizeOf: (job: Job) => number,
    run: (model: Remote<BuildModel>, job: Job) => Promise<void>,
  ): Promise<void> {
    if (jobs.length === 0) return;
    const progress = this.reporter.progress(
      `Embedding ${label}`,
      jobs.reduce((sum, job) => sum + sizeOf(job), 0),
    );
    await this.pool
      .map(
        jobs,
        (model, job) => run(model, job).then(() => progress.advance(sizeOf(job))),
        this.reporter.signal,
      )
      .finally(progress.end);
  }
}
