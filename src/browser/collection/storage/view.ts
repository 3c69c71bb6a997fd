import { analyserFor } from "../../../core/analysis/analysers.ts";
import { passageOf } from "../../../core/documents/chunks.ts";
import { Segment } from "../../../core/engine/segment.ts";
import { InklingError } from "../../../core/errors.ts";
import type { Bytes } from "../../../core/util/bytes.ts";
import { getOrAdd } from "../../../core/util/maps.ts";
import { memoize } from "../../../core/util/memoize.ts";
import type { StoredDocument } from "../document.ts";
import { blockOf, vectorIn } from "./blocks.ts";
import type { Entry, Transaction } from "./database.ts";
import { countsOf, EMPTY_STATE, type State, type StoredSegment } from "./state.ts";

/** Where a document is indexed. */
export interface Place {
  segment: StoredSegment;
  page: number;
}

export async function readState(transaction: Transaction): Promise<State> {
  const store = transaction.objectStore("state");
  const [state, isCurrent] = await Promise.all([
    store.get("state") as Promise<State | undefined>,
    store.get("current"),
  ]);
  if (state && !isCurrent) await new View(transaction, state).catchUp();
  return state ?? structuredClone(EMPTY_STATE);
}

export async function readDocument(
  transaction: Transaction,
  id: string,
): Promise<StoredDocument | undefined> {
  const [entry, text] = await Promise.all([
    transaction.objectStore("documents").get(id),
    transaction.objectStore("texts").get(id),
  ]);
  return entry && { ...entry.document, text: text! };
}

export function required<Value>(stored: Value | undefined): Value {
  if (stored === undefined)
    throw new InklingError("blob-missing", "A part of the index has just been replaced. Try again.");
  return stored;
}

/** Reads a collection within one transaction. */
export class View {
  private readonly readers = new Map<StoredSegment, Segment>();
  private readonly deleted = new Map<StoredSegment, Set<number>>();
  private readonly blocks = new Map<
    StoredSegment,
    (block: number) => Promise<Int8Array<ArrayBuffer> | undefined>
  >();

  constructor(
    protected readonly transaction: Transaction,
    readonly state: State,
  ) {}

  reader(segment: StoredSegment): Segment {
    const read = async (name: string): Promise<Bytes> =>
      required(await this.transaction.objectStore("blobs").get(name));
    return getOrAdd(this.readers, segment, () => new Segment(segment, analyserFor(segment.language), read));
  }

  deletedIn(segment: StoredSegment): Set<number> {
    return getOrAdd(this.deleted, segment, () => new Set(segment.deleted));
  }

  entry(id: string): Promise<Entry | undefined> {
    return this.transaction.objectStore("documents").get(id);
  }

  async placeOf(id: string): Promise<Place | undefined> {
    const entry = await this.entry(id);
    const candidates = this.state.segments.filter(
      ({ versions: [oldest, newest] }) => entry && oldest <= entry.version && entry.version <= newest,
    );
    const places = await Promise.all(
      candidates.map(async (segment) => {
        const record = await this.reader(segment).record(id);
        return record && !this.deletedIn(segment).has(record.page)
          ? { segment, page: record.page }
          : undefined;
      }),
    );
    return places.find(Boolean);
  }

  /** The pages that are not deleted. */
  async living(segment: StoredSegment): Promise<(Place & { id: string })[]> {
    const records = await this.reader(segment).allRecords();
    return records
      .filter(({ page }) => !this.deletedIn(segment).has(page))
      .map(({ id, page }) => ({ id, page, segment }));
  }

  /** A page's chunk numbers. */
  async chunksOf({ segment, page }: Place): Promise<number[]> {
    const starts = await this.reader(segment).pageStarts();
    return Array.from({ length: starts[page + 1]! - starts[page]! }, (_, at) => starts[page]! + at);
  }

  async passage(segment: StoredSegment, chunk: number): Promise<string> {
    return passageOf(await this.reader(segment).chunk(chunk));
  }

  /** One for each of the page's chunks, where it has one. */
  async vectorsOf(place: Place): Promise<{ chunk: number; vector: Int8Array | undefined }[]> {
    const chunks = await this.chunksOf(place);
    return Promise.all(
      chunks.map(async (chunk) => ({ chunk, vector: await this.vector(place.segment, chunk) })),
    );
  }

  async vector(segment: StoredSegment, chunk: number): Promise<Int8Array | undefined> {
    return vectorIn(await this.block(segment, blockOf(chunk)), chunk, this.state.embedder?.dimensions ?? 0);
  }

  /** Marks as deleted, in this copy of the state, the pages whose documents are gone. */
  async catchUp(): Promise<void> {
    const { state } = this;
    const ids = new Set(await this.transaction.objectStore("documents").getAllKeys());
    state.version += countsOf(state).documents - ids.size;
    if (ids.size === 0) state.segments = [];
    const places = (await Promise.all(state.segments.map((segment) => this.living(segment)))).flat();
    await Promise.all(places.filter(({ id }) => !ids.has(id)).map((place) => this.markDeleted(place)));
  }

  /** Returns the vectors that the page had. */
  protected async markDeleted(place: Place) {
    const { segment, page } = place;
    const vectors = await this.vectorsOf(place);
    segment.deleted.push(page);
    this.deletedIn(segment).add(page);
    segment.living -= vectors.length;
    segment.pending -= vectors.filter(({ vector }) => !vector).length;
    return vectors;
  }

  protected block(segment: StoredSegment, block: number): Promise<Int8Array<ArrayBuffer> | undefined> {
    const read = async (block: number) =>
      segment.blocks[block]
        ? this.transaction.objectStore("vectors").get([segment.folder, block])
        : undefined;
    return getOrAdd(this.blocks, segment, () => memoize(read))(block);
  }
}
