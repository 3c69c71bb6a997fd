import { ANALYSER_VERSION, SAME_CHUNKS_SINCE } from "../../../core/analysis/version.ts";
import type { CollectionDocument, StoredDocument } from "../document.ts";
import { blockOf, rowsIn } from "./blocks.ts";
import { type Database, openDatabase, type Transaction, transact } from "./database.ts";
import { edit, type KnownVectors, remove } from "./edit.ts";
import { nextMerge } from "./merge-policy.ts";
import { type NewSegment, newSegmentsOf } from "./new-segments.ts";
import { hasOwnNumber, type Restoring, revise } from "./revisions.ts";
import { type Counts, countsOf, type Stamp, type State, type StoredSegment } from "./state.ts";
import { readDocument, readState, required, View } from "./view.ts";

/** Indexing on a slow phone, with a wide margin. An empty document costs as much as a short one. */
const SLOWEST_CHARACTERS_A_MS = 20;
const CHARACTERS_A_DOCUMENT = 200;

/** A chunk that waits for its vector. */
export interface Waiting {
  folder: string;
  page: number;
  chunk: number;
  passage: string;
}

/** Documents' vectors, as an export carries them: by id, one for each chunk. */
export interface CarriedVectors {
  embedder: string;
  analyser: number;
  vectors: Map<string, (Int8Array | undefined)[]>;
}

/** Everything that changes a collection. It lives in a worker, apart from searches. */
export class Writer {
  private database!: Database;

  /** `onBusy` is told how long indexing may take at worst, during which nothing else is answered. */
  constructor(private readonly onBusy: (ms: number) => void = () => {}) {}

  async open(name: string): Promise<void> {
    this.database = await openDatabase(name, { create: false });
  }

  /** Ids must be distinct. */
  async put(
    documents: readonly CollectionDocument[],
    { carried, restoring, stamp }: { carried?: CarriedVectors; restoring?: Restoring; stamp?: Stamp } = {},
  ): Promise<void> {
    const newSegments = this.index(documents, await this.view(async ({ state }) => state));
    await edit(this.database, async (edit) => {
      if (edit.isRepeat(stamp)) return;
      const { state } = edit;
      const known: KnownVectors = new Map();
      if (carried) state.embedder ??= { id: carried.embedder };
      if (carried && carried.analyser <= ANALYSER_VERSION && carried.embedder === state.embedder?.id) {
        const cutAlike = documents.filter(
          ({ format = "text" }) => carried.analyser >= SAME_CHUNKS_SINCE[format],
        );
        const fitting = new Set(cutAlike.map(({ id }) => id));
        for (const { id, passages } of newSegments.flatMap(({ pages }) => pages)) {
          const vectors = carried.vectors.get(id);
          if (fitting.has(id) && vectors?.length === passages.length)
            for (const [at, vector] of vectors.entries()) if (vector) known.set(passages[at]!, vector);
        }
      }
      const places = await Promise.all(documents.map(({ id }) => edit.placeOf(id)));
      await edit.hide(
        places.filter((place) => place !== undefined),
        known,
      );
      const earlier = await Promise.all(documents.map(({ id }) => edit.entry(id)));
      const { version, revisions } = revise(documents, earlier, state.version, restoring);
      state.version = version;
      await edit.ensureRealWords();
      for (const [at, document] of documents.entries()) edit.store(document, revisions[at]!);
      for (const newSegment of newSegments) await edit.add(newSegment, [state.version, state.version], known);
    });
  }

  /** Returns those of the ids, which must be distinct, that were there. A repeat can only return them all. */
  delete(ids: readonly string[], stamp?: Stamp): Promise<string[]> {
    return remove(this.database, async (edit) => {
      if (edit.isRepeat(stamp)) return [...ids];
      const places = await Promise.all(ids.map((id) => edit.placeOf(id)));
      await edit.hide(places.filter((place) => place !== undefined));
      edit.state.version++;
      for (const id of ids) edit.erase(id);
      return ids.filter((_, at) => places[at]);
    });
  }

  clear(stamp?: Stamp): Promise<void> {
    return remove(this.database, async (edit) => {
      if (edit.isRepeat(stamp)) return;
      edit.clear();
      edit.state.version++;
    });
  }

  setLanguage(language: string): Promise<void> {
    return edit(this.database, async ({ state }) => {
      state.language = language;
      state.version++;
    });
  }

  /** Makes one merge, if any is due, and says whether there was one. Writes may go on meanwhile. */
  async merge(): Promise<boolean> {
    const job = await this.view(async (view, transaction) => {
      const sources = nextMerge(view.state);
      if (!sources) return undefined;
      const pages = (await Promise.all(sources.map((segment) => view.living(segment)))).flat();
      return {
        sources,
        state: view.state,
        documents: await Promise.all(pages.map(({ id }) => readDocument(transaction, id).then(required))),
      };
    });
    if (!job) return false;
    const folders = job.sources.map(({ folder }) => folder);
    const newSegments = this.index(job.documents, job.state);
    const all = job.sources.flatMap(({ versions }) => versions);
    const versions: [number, number] = [Math.min(...all), Math.max(...all)];

    await edit(this.database, async (edit) => {
      // What has been deleted since, replaced, or merged by another tab, is no longer among the sources' living pages.
      const sources = edit.state.segments.filter(({ folder }) => folders.includes(folder));
      const places = (await Promise.all(sources.map((segment) => edit.living(segment)))).flat();
      const living = new Set(places.map(({ id }) => id));
      const known: KnownVectors = new Map();
      await edit.hide(places, known);
      for (const newSegment of newSegments)
        await edit.add(newSegment, versions, known, (id) => !living.has(id));
      edit.state.version++;
    });
    return true;
  }

  setEmbedder(id: string): Promise<void> {
    return edit(this.database, async (edit) => edit.setEmbedder(id));
  }

  /** Up to `limit` chunks without vectors, newest first, and the embedder that the collection expects. */
  waiting(limit: number): Promise<{ embedder?: string; chunks: Waiting[] }> {
    return this.view(async (view) => {
      const chunks: Waiting[] = [];
      for (const segment of view.state.segments.toReversed().filter(({ pending }) => pending > 0)) {
        const starts = await view.reader(segment).pageStarts();
        for (let chunk = 0, page = 0; chunk < segment.chunkCount && chunks.length < limit; chunk++) {
          while (starts[page + 1]! <= chunk) page++;
          const isFull = segment.blocks[blockOf(chunk)] === rowsIn(blockOf(chunk), segment.chunkCount);
          if (isFull || view.deletedIn(segment).has(page) || (await view.vector(segment, chunk))) continue;
          chunks.push({ folder: segment.folder, page, chunk, passage: await view.passage(segment, chunk) });
        }
        if (chunks.length === limit) break;
      }
      return { embedder: view.state.embedder?.id, chunks };
    });
  }

  /** `saved` is false for a chunk that has been moved or deleted since it was handed out. */
  saveVectors(
    embedder: string,
    embedded: readonly (Waiting & { vector: Int8Array })[],
  ): Promise<{ saved: boolean[]; counts: Counts }> {
    return edit(
      this.database,
      async (edit) => {
        const { segments } = edit.state;
        const homes = embedded.map(({ folder, page }): StoredSegment | undefined => {
          const segment =
            edit.state.embedder?.id === embedder
              ? segments.find((segment) => segment.folder === folder)
              : undefined;
          return segment && !edit.deletedIn(segment).has(page) ? segment : undefined;
        });
        for (const segment of segments)
          await edit.setVectors(
            segment,
            embedded.filter((_, at) => homes[at] === segment),
          );
        return { saved: homes.map(Boolean), counts: countsOf(edit.state) };
      },
      // They can be made again.
      "relaxed",
    );
  }

  /** The next documents in the order of their ids, each with the vectors that it has. `own` is that of `Restoring`. */
  documentsAfter(
    id: string,
    limit: number,
  ): Promise<{ documents: StoredDocument[]; carried?: CarriedVectors; own: string[] }> {
    return this.view(async (view, transaction) => {
      const ids = await transaction
        .objectStore("documents")
        .getAllKeys(IDBKeyRange.lowerBound(id, true), limit);
      const documents = await Promise.all(ids.map((id) => readDocument(transaction, id).then(required)));
      const vectors = await Promise.all(
        ids.map(
          async (id) =>
            [
              id,
              (await view.vectorsOf((await view.placeOf(id))!)).map(({ vector }) => vector?.slice()),
            ] as const,
        ),
      );
      const embedder = view.state.embedder?.id;
      const entries = await Promise.all(ids.map((id) => view.entry(id)));
      return {
        documents,
        own: ids.filter((_, at) => hasOwnNumber(entries[at]!)),
        carried:
          embedder === undefined
            ? undefined
            : { embedder, analyser: ANALYSER_VERSION, vectors: new Map(vectors) },
      };
    });
  }

  private index(documents: readonly CollectionDocument[], state: State): NewSegment[] {
    const characters = documents.reduce((sum, { text }) => sum + text.length + CHARACTERS_A_DOCUMENT, 0);
    this.onBusy(characters / SLOWEST_CHARACTERS_A_MS);
    return newSegmentsOf(documents, state);
  }

  private view<Value>(read: (view: View, transaction: Transaction) => Promise<Value>): Promise<Value> {
    return transact(this.database, "readonly", async (transaction) => {
      const value = await read(new View(transaction, await readState(transaction)), transaction);
      // Otherwise it would stay open through the indexing that follows, and every write would wait.
      await transaction.done;
      return value;
    });
  }
}
