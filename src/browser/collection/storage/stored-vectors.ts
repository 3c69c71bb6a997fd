import type { Meaning, MeaningQuery } from "../../../core/engine/meaning.ts";
import type { Part, Segments } from "../../../core/engine/segments.ts";
import { lazy } from "../../../core/util/memoize.ts";
import { addNearest, ScanBlock } from "../../../core/vectors/scan.ts";
import { addDirection, checkDimensions, unit } from "../../../core/vectors/vectors.ts";

import { BLOCK_ROWS, blockCount, blockOf, rowsIn, vectorIn } from "./blocks.ts";
import { type Database, storing } from "./database.ts";
import type { State } from "./state.ts";
import { required } from "./view.ts";

/** The vectors of one embedder, read from storage as they are needed and kept for the states that follow. */
export class VectorStore {
  private counts = new Map<string, readonly number[]>();
  private readonly blocks = new Map<string, Map<number, { count: number; load: () => Promise<ScanBlock> }>>();
  dimensions = 0;

  constructor(
    private readonly database: Database,
    readonly embedderId: string | undefined,
  ) {}

  /** Takes note of the vectors that have come, and forgets those of segments that have gone. */
  follow({ segments, embedder }: State): void {
    this.dimensions = embedder?.dimensions ?? 0;
    this.counts = new Map(segments.map(({ folder, blocks }) => [folder, blocks]));
    for (const folder of this.blocks.keys()) if (!this.counts.has(folder)) this.blocks.delete(folder);
  }

  async block({ segment: { info } }: Part, number: number): Promise<ScanBlock | undefined> {
    const count = required(this.counts.get(info.folder))[number]!;
    if (count === 0) return undefined;
    const blocks = this.blocks.get(info.folder) ?? new Map();
    this.blocks.set(info.folder, blocks);
    if (blocks.get(number)?.count !== count) {
      const load = lazy(async () => {
        const values = required(
          await storing(this.database, () => this.database.get("vectors", [info.folder, number])),
        );
        const rows = rowsIn(number, info.chunkCount);
        return new ScanBlock(
          { values, columns: values.length / rows },
          (row) => vectorIn(values, row, values.length / rows) !== undefined,
        );
      });
      blocks.set(number, { count, load });
    }
    return blocks.get(number).load();
  }
}

/** A collection's meaning side. */
export class StoredVectors implements Meaning {
  constructor(
    private readonly store: VectorStore,
    private readonly segments: Segments,
  ) {}

  async load() {
    const places = this.segments.parts.flatMap((part) =>
      Array.from({ length: blockCount(part.segment.info.chunkCount) }, (_, number) => ({
        part,
        number,
      })),
    );
    const blocks = await Promise.all(places.map(({ part, number }) => this.store.block(part, number)));
    return places.flatMap(({ part, number }, at) =>
      blocks[at] ? { block: blocks[at], first: part.firstChunk + number * BLOCK_ROWS } : [],
    );
  }

  async addScores(
    scores: Float32Array,
    { embeddings: [embedding] = [] }: Omit<MeaningQuery, "words">,
    wanted: number,
    signal?: AbortSignal,
  ): Promise<void> {
    const blocks = await this.load();
    signal?.throwIfAborted();
    if (!embedding || blocks.length === 0) return;
    checkDimensions(embedding, this.store.dimensions, "the stored ones have");
    addNearest(scores, blocks, embedding, wanted);
  }

  async addSimilarity(
    scores: Float32Array,
    part: Part,
    chunks: readonly number[],
    wanted: number,
  ): Promise<void> {
    const sum = new Float32Array(this.store.dimensions);
    for (const chunk of chunks) addDirection(sum, (await this.vector(part, chunk)) ?? []);
    return this.addScores(scores, { embeddings: [unit(sum)] }, wanted + chunks.length);
  }

  async has(part: Part, chunk: number): Promise<boolean> {
    return (await this.vector(part, chunk)) !== undefined;
  }

  private async vector(part: Part, chunk: number): Promise<Int8Array | undefined> {
    const block = await this.store.block(part, blockOf(chunk));
    return block && vectorIn(block.vectors.values, chunk, block.vectors.columns);
  }
}
