import { analyserFor } from "../../../core/analysis/analysers.ts";
import { type Filter, matcher, type Sort, sortBy } from "../../../core/engine/filter.ts";
import { EngineHost } from "../../../core/engine/remote-engine.ts";
import { SearchIndex } from "../../../core/engine/search-index.ts";
import { Segment } from "../../../core/engine/segment.ts";
import { Segments } from "../../../core/engine/segments.ts";
import type { Bytes } from "../../../core/util/bytes.ts";
import { hashOf } from "../../../core/util/hash.ts";
import { lazy } from "../../../core/util/memoize.ts";
import type { ListedDocument, StoredDocument } from "../document.ts";
import { type Database, openDatabase, storing, transact } from "./database.ts";
import { isStale, nextMerge } from "./merge-policy.ts";
import { type Counts, countsOf, type State } from "./state.ts";
import { StoredVectors, VectorStore } from "./stored-vectors.ts";
import { readDocument, readState, required } from "./view.ts";

/** A query whose state is older than this many starts again. */
const STATES_IN_MEMORY = 8;

/** A state, as far as the main thread needs to know it. */
export interface Snapshot extends Pick<State, "version" | "language" | "embedder"> {
  counts: Counts;
  needsMerge: boolean;
  needsRebuild: boolean;
}

export interface ListOptions<Meta = ListedDocument["metadata"]> {
  filter?: Filter<NonNullable<Meta>>;
  /** By default, in the order of the ids. */
  sort?: Sort<NonNullable<Meta>>;
  offset?: number;
  limit?: number;
}

/** Everything that reads a collection. Each query starts from the stored state, so it sees other tabs' writes. */
export class Reader extends EngineHost<State["version"]> {
  private database!: Database;
  private segments = new Map<string, Segment>();
  private blobs: { get(name: string): Promise<Bytes | undefined> } | undefined;
  private vectors: VectorStore | undefined;
  private readonly indexes = new Map<number, SearchIndex>();

  private readonly realWords = lazy(
    async () => (await storing(this.database, () => this.database.get("words", "en"))) ?? new Uint32Array(),
  );

  async open(name: string, options: { create: boolean }): Promise<void> {
    const opening = openDatabase(name, options);
    // The tokenizer's expressions take a while to compile, and the database is opened by another process.
    for (const text of ["a", "a", "a_b"]) analyserFor("en").tokens(text);
    this.database = await opening;
  }

  async snapshot(): Promise<Snapshot> {
    const state = await transact(this.database, "readonly", readState);
    const { version, language, embedder } = state;
    if (!this.vectors || this.vectors.embedderId !== embedder?.id) {
      this.vectors = new VectorStore(this.database, embedder?.id);
      this.indexes.clear();
    }
    this.vectors.follow(state);
    if (!this.indexes.has(version)) this.indexes.set(version, this.newIndex(state, this.vectors));
    if (this.indexes.size > STATES_IN_MEMORY) this.indexes.delete(this.indexes.keys().next().value!);
    const needsRebuild = state.segments.some((segment) => isStale(segment, state));
    return {
      version,
      language,
      embedder,
      counts: countsOf(state),
      needsMerge: !!nextMerge(state),
      needsRebuild,
    };
  }

  protected async indexOf(version: number): Promise<SearchIndex> {
    return required(this.indexes.get(version));
  }

  get(id: string): Promise<StoredDocument | undefined> {
    return transact(this.database, "readonly", (transaction) => readDocument(transaction, id));
  }

  async list({ filter, sort, offset = 0, limit = Infinity }: ListOptions): Promise<ListedDocument[]> {
    const needed = filter || sort || offset + limit >= 2 ** 32 ? undefined : offset + limit;
    const entries = await storing(this.database, () => this.database.getAll("documents", null, needed));
    const matches = matcher(filter);
    const documents = entries.map(({ document }) => document).filter(({ metadata }) => matches(metadata));
    return (sort ? sortBy(documents, sort, ({ metadata }) => metadata) : documents).slice(
      offset,
      offset + limit,
    );
  }

  async count(filter: Filter): Promise<number> {
    return (await this.list({ filter })).length;
  }

  /** Reads that are asked for together share a transaction, which costs more than a read does. */
  private blobStore() {
    if (!this.blobs) {
      const { store, done } = this.database.transaction("blobs");
      done.catch(() => {});
      this.blobs = store;
      queueMicrotask(() => {
        this.blobs = undefined;
      });
    }
    return this.blobs;
  }

  private newIndex(state: State, vectors: VectorStore): SearchIndex {
    const read = async (name: string) =>
      required(await storing(this.database, () => this.blobStore().get(name)));
    this.segments = new Map(
      state.segments.map((info) => [
        info.folder,
        this.segments.get(info.folder) ?? new Segment(info, analyserFor(info.language), read),
      ]),
    );
    const segments = new Segments(
      state.segments.map(({ folder, deleted }) => ({ segment: this.segments.get(folder)!, deleted })),
    );
    const isRealWord = async (word: string) =>
      state.segments.length > 0 && (await this.realWords()).includes(hashOf(word));
    return new SearchIndex(segments, new StoredVectors(vectors, segments), isRealWord);
  }
}
