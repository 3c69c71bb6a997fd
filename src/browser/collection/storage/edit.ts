import { englishWords } from "../../../core/analysis/english-words.ts";
import { codeOf, InklingError } from "../../../core/errors.ts";
import { blobName } from "../../../core/format/manifest.ts";
import { hashOf } from "../../../core/util/hash.ts";
import type { CollectionDocument } from "../document.ts";
import { BLOCK_ROWS, blockCount, blockOf, emptyBlock, rowsIn, vectorIn } from "./blocks.ts";
import { type Database, type Transaction, transact } from "./database.ts";
import type { NewSegment } from "./new-segments.ts";
import type { Revision } from "./revisions.ts";
import type { Stamp, State, StoredSegment } from "./state.ts";
import { type Place, readState, View } from "./view.ts";

/** More openings than could write between a worker's death and its replacement. */
const MAX_STAMPS = 64;

/** Vectors by the passages that they were made from. */
export type KnownVectors = Map<string, Int8Array>;

/**
 * Changes a collection in one transaction. IndexedDB runs these one at a time, across tabs too, and each starts
 * from the state that the last one left.
 */
export function edit<Value>(
  database: Database,
  work: (edit: Edit) => Promise<Value>,
  durability?: IDBTransactionDurability,
): Promise<Value> {
  const run = async (transaction: Transaction<"readwrite">) => {
    const edit = new Edit(transaction, await readState(transaction));
    const value = await work(edit);
    send(transaction.objectStore("state").put(edit.state, "state"));
    send(transaction.objectStore("state").put(true, "current"));
    return value;
  };
  return transact(database, "readwrite", run, durability);
}

/**
 * For work that only removes documents. A full quota refuses every transaction that writes anything, and the user
 * must still be able to make room, so the state is then left to catch up when it is read.
 */
export function remove<Value>(database: Database, work: (edit: Edit) => Promise<Value>): Promise<Value> {
  return edit(database, work).catch((error) => {
    if (codeOf(error) !== "quota") throw error;
    return transact(database, "readwrite", async (transaction) => {
      const edit = new Edit(transaction, await readState(transaction));
      edit.keepsSegments = true;
      send(transaction.objectStore("state").delete("current"));
      return work(edit);
    });
  });
}

export class Edit extends View {
  /** Set while the stored state cannot be replaced, and so goes on naming its segments. */
  keepsSegments = false;

  constructor(
    protected override readonly transaction: Transaction<"readwrite">,
    state: State,
  ) {
    super(transaction, state);
  }

  /** Notes a write, and says whether it has been stored before. */
  isRepeat(stamp: Stamp | undefined): boolean {
    if (!stamp) return false;
    const { stamps = [] } = this.state;
    this.state.stamps = [...stamps.filter(([opening]) => opening !== stamp[0]), stamp].slice(-MAX_STAMPS);
    return stamps.some((each) => String(each) === String(stamp));
  }

  store({ text, ...document }: CollectionDocument, { revision, firstDefault }: Revision): void {
    const entry = { version: this.state.version, firstDefault, document: { ...document, revision } };
    send(this.transaction.objectStore("documents").put(entry, document.id));
    send(this.transaction.objectStore("texts").put(text, document.id));
  }

  erase(id: string): void {
    send(this.transaction.objectStore("documents").delete(id));
    send(this.transaction.objectStore("texts").delete(id));
  }

  clear(): void {
    for (const store of ["documents", "texts", "blobs", "vectors"] as const)
      send(this.transaction.objectStore(store).clear());
    this.state.segments = [];
  }

  /** Takes pages out of both keyword and vector search. Their vectors are added to `kept`, if it is given. */
  async hide(places: readonly Place[], kept?: KnownVectors): Promise<void> {
    await Promise.all(
      places.map(async (place) => {
        for (const { chunk, vector } of await this.markDeleted(place)) {
          if (vector) kept?.set(await this.passage(place.segment, chunk), vector);
        }
      }),
    );
    if (this.keepsSegments) return;
    for (const { folder } of this.state.segments.filter(({ living }) => living === 0)) {
      send(this.transaction.objectStore("blobs").delete(IDBKeyRange.bound(`${folder}/`, `${folder}/\uffff`)));
      send(
        this.transaction.objectStore("vectors").delete(IDBKeyRange.bound([folder, 0], [folder, Infinity])),
      );
    }
    this.state.segments = this.state.segments.filter(({ living }) => living > 0);
  }

  /** Stores a segment, with the vectors that are already known. The pages that are `gone` start out deleted. */
  async add(
    { info, blobs, pages }: NewSegment,
    versions: [number, number],
    known: KnownVectors,
    gone: (id: string) => boolean = () => false,
  ): Promise<void> {
    const deleted = pages.flatMap(({ id }, page) => (gone(id) ? page : []));
    if (deleted.length === pages.length) return;
    const passages = pages.flatMap(({ id, passages }) =>
      passages.map((passage) => (gone(id) ? undefined : passage)),
    );
    const living = passages.filter((passage) => passage !== undefined).length;
    const blocks = new Array<number>(blockCount(info.chunkCount)).fill(0);
    const segment: StoredSegment = { ...info, versions, deleted, living, pending: living, blocks };
    this.state.segments.push(segment);
    for (const [number, blob] of blobs.entries())
      send(this.transaction.objectStore("blobs").put(blob, blobName(info.folder, number)));
    const vectors = passages.map((passage, chunk) => ({
      chunk,
      vector: passage === undefined ? undefined : known.get(passage),
    }));
    await this.setVectors(segment, vectors);
  }

  /** For living chunks. One that already has a vector keeps it. Call it once for a segment. */
  async setVectors(
    segment: StoredSegment,
    vectors: readonly { chunk: number; vector: Int8Array | undefined }[],
  ): Promise<void> {
    const changed = new Map<number, Int8Array<ArrayBuffer>>();
    for (const { chunk, vector } of vectors) {
      if (!vector) continue;
      const embedder = this.state.embedder!;
      embedder.dimensions ??= vector.length;
      if (vector.length !== embedder.dimensions) {
        throw new InklingError(
          "model-wrong",
          `The embedder "${embedder.id}" gave ${vector.length} dimensions after ${embedder.dimensions}. A new model needs a new id.`,
        );
      }
      const number = blockOf(chunk);
      const block =
        changed.get(number) ??
        (await this.block(segment, number)) ??
        emptyBlock(rowsIn(number, segment.chunkCount), vector.length);
      if (vectorIn(block, chunk, vector.length)) continue;
      block.set(vector, (chunk % BLOCK_ROWS) * vector.length);
      changed.set(number, block);
      segment.blocks[number]!++;
      segment.pending--;
    }
    for (const [number, block] of changed)
      send(this.transaction.objectStore("vectors").put(block, [segment.folder, number]));
  }

  /** Vectors of any other embedder are dropped, to be made again from the stored text. */
  setEmbedder(id: string): void {
    if (this.state.embedder?.id === id) return;
    send(this.transaction.objectStore("vectors").clear());
    for (const segment of this.state.segments)
      Object.assign(segment, { pending: segment.living, blocks: segment.blocks.map(() => 0) });
    this.state.embedder = { id };
    this.state.version++;
  }

  async ensureRealWords(): Promise<void> {
    const store = this.transaction.objectStore("words");
    if (!(await store.getKey("en"))) send(store.put(Uint32Array.from(englishWords(), hashOf), "en"));
  }
}

/** A request that fails aborts its transaction, which is where the failure is reported. */
function send(request: Promise<unknown>): void {
  request.catch(() => {});
}
