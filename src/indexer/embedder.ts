import { availableParallelism, totalmem } from "node:os";
import { join } from "node:path";
import { type Matrix, toInt8 } from "../meaning/vectors.ts";
import type { ModelPool } from "../models/pool.ts";
import type { ModelInfo } from "../store/manifest.ts";
import type { BuildModel } from "./build-model.ts";
import { fingerprint } from "./files.ts";
import type { ModelCache } from "./model-cache.ts";
import type { Reporter } from "./reporter.ts";
import { VectorCache } from "./vector-cache.ts";

/** A thread's memory as a multiple of the model's download, with room to spare for the index. */
const MEMORY_A_MODEL_BYTE = 20;

/** The embedding model at build time: on every core, and never twice for the same input. */
export class Embedder {
  /** How many inputs the model has read, as against those found in the cache. */
  embedded = 0;

  private constructor(
    readonly info: ModelInfo,
    readonly dimensions: number,
    readonly pool: ModelPool<BuildModel>,
    readonly cache: VectorCache,
    private readonly reporter: Reporter,
  ) {}

  static async open(info: ModelInfo, models: ModelCache, reporter: Reporter): Promise<Embedder> {
    const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
    const fitting = Math.max(
      1,
      Math.floor(memory / (MEMORY_A_MODEL_BYTE * (info.weights.bytes + (info.rows?.bytes ?? 0)))),
    );
    const pool = models.pool(info, Math.min(availableParallelism(), fitting));
    try {
      const dimensions = (await pool.call((model) => model.knownAnswers())).length;
      const key = fingerprint([models.runtime, info.id, info.graphs.wasm.folder]);
      return new Embedder(
        info,
        dimensions,
        pool,
        new VectorCache(join(models.folder, "vectors", key), dimensions),
        reporter,
      );
    } catch (error) {
      pool.close();
      throw error;
    }
  }

  /** A row for each item. Its input is a passage, or the model's own piece ids. */
  async embed<Item>(
    label: string,
    items: readonly Item[],
    inputOf: (item: Item) => string | number[],
  ): Promise<Matrix<Int8Array>> {
    const keys = items.map((item) => VectorCache.keyOf(inputOf(item)));
    const missing = [
      ...new Map(keys.flatMap((key, at) => (this.cache.get(key) ? [] : [[key, items[at]!] as const]))),
    ];
    if (missing.length > 0) {
      // By length, which predicts the time left better than a count does.
      const progress = this.reporter.progress(
        `Embedding ${missing.length.toLocaleString("en")} ${label}`,
        missing.reduce((sum, [, item]) => sum + inputOf(item).length, 0),
      );
      await this.pool
        .map(
          missing,
          async (model, [key, item]) => {
            const input = inputOf(item);
            this.cache.put(key, toInt8(await model.embed(input, "passage")));
            progress.advance(input.length);
          },
          this.reporter.signal,
        )
        .finally(progress.end);
      this.embedded += missing.length;
    }
    // Shared, so that a thread can read it without a copy.
    const values = new Int8Array(new SharedArrayBuffer(items.length * this.dimensions));
    for (const [row, key] of keys.entries()) values.set(this.cache.get(key)!, row * this.dimensions);
    return { values, columns: this.dimensions };
  }
}
