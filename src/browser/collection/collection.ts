/** Collections: an app's own documents in IndexedDB. This is the main thread's side, and `storage` the workers'. */
import type { Remote } from "comlink";
import { checkFields, languageTag, rule, wholeNumber } from "../../core/checks.ts";
import type { Metadata, MetadataShape } from "../../core/documents/metadata.ts";
import { checkedMetadataOptions, type Filter } from "../../core/engine/filter.ts";
import type { Outcome, Stage } from "../../core/engine/results.ts";
import { check, codeOf, type ErrorCode, InklingError, messageOf, problemOf } from "../../core/errors.ts";
import { Models } from "../../core/inference/models.ts";
import type { DeviceOption, LoadOptions } from "../../core/inference/options.ts";
import {
  type Embedder,
  type PipelineOptions,
  type Settings,
  usesMeaning,
} from "../../core/pipeline/options.ts";
import { Searcher } from "../../core/pipeline/searcher.ts";
import type { Sources } from "../../core/pipeline/state.ts";
import { oneWorker, type Policy, Supervisor } from "../../core/rpc/supervisor.ts";
import { browserPlatform } from "../models/platform.ts";
import { folderUrl } from "../storage/folder-url.ts";
import { startWorker } from "../workers/start-worker.ts";
import { backgroundTask } from "./background-task.ts";
import { type Batch, checkBackup, exportStream, readBackup } from "./backup.ts";
import { CollectionModels } from "./collection-models.ts";
import {
  type CollectionDocument,
  checkedDocument,
  checkId,
  type ListedDocument,
  type StoredDocument,
} from "./document.ts";
import { Embedding } from "./embedding.ts";
import { type CollectionEvents, Events } from "./events.ts";
import { PriorityGate } from "./priority-gate.ts";
import type { ReaderWorker } from "./reader-worker.ts";
import { sourcesOf } from "./sources.ts";
import { databaseName } from "./storage/name.ts";
import type { ListOptions, Snapshot } from "./storage/reader.ts";
import type { Restoring } from "./storage/revisions.ts";
import type { Counts, Stamp } from "./storage/state.ts";
import type { Writer } from "./storage/writer.ts";
import { WriteQueue } from "./write-queue.ts";

/** Gathers a burst of writes into one merge. */
const MERGE_DELAY_MS = 1500;
const SETTLING_MS = 200;
/** A search starts the embedder in the background, but not at every keystroke if that keeps failing. */
const RETRY_DELAY_MS = 10_000;

/** WebKit drops a background tab's connection to IndexedDB. A new worker makes a new one. */
const RESTARTING: Policy = {
  retries: true,
  retryPauseMs: 0,
  isFatal: (error) => codeOf(error) === "storage",
};

export interface CollectionOptions extends PipelineOptions, DeviceOption {
  /** The folder that `inkling models` wrote, or `false` for none. By default, the folder of this script. */
  models?: string | URL | false;
  /** `false` keeps no model in IndexedDB, for an app whose service worker has the files. */
  keep?: boolean;
  /** In place of the folder's embedder. */
  embedder?: Embedder;
  /** For documents that name none. By default, the one that the collection has, or else English. */
  language?: string;
}

const RULES = {
  language: languageTag,
  embedder: rule(
    "{ id, embed }",
    (value) => typeof Object(value).id === "string" && typeof Object(value).embed === "function",
  ),
};

/** Opens the collection of this name in IndexedDB, and creates it if there is none. */
export async function openCollection<Meta extends MetadataShape<Meta> = Metadata>(
  name: string,
  options: CollectionOptions = {},
): Promise<Collection<Meta>> {
  check("A collection's name", name, typeof name === "string" && name !== "", "a string that is not empty");
  checkFields(options, RULES);
  if (typeof Worker === "undefined" || typeof indexedDB === "undefined") {
    throw new InklingError(
      "storage",
      "A collection needs a browser's IndexedDB. Under server rendering, open it in an effect.",
    );
  }
  // Wakes IndexedDB while the worker starts.
  indexedDB.databases?.().catch(() => {});
  return Collection.open(name, options);
}

/** Documents kept in IndexedDB, open for writing and searching. */
export class Collection<Meta = Metadata> extends Searcher<Meta> {
  private readonly reader: Supervisor<ReaderWorker>;
  private readonly writer: Supervisor<Writer>;
  /** A writer of its own, so that no `put` waits for a merge. */
  private readonly merger: Supervisor<Writer>;
  private readonly events: Events;
  private readonly models: CollectionModels;
  private readonly queries = new PriorityGate();
  private readonly closing = new AbortController();
  private readonly embed: () => Promise<void>;
  private readonly merge: () => Promise<void>;
  private readonly writes = new WriteQueue();
  private mergeTimer: ReturnType<typeof setTimeout> | undefined;
  private modelFailure: { error: unknown; time: number } | undefined;
  private persistence: Promise<boolean> | undefined;

  private isOpen = false;
  private isWarming = false;

  private constructor(
    readonly name: string,
    options: CollectionOptions,
  ) {
    super(options);
    const platform = browserPlatform(options);
    const url = options.models === false ? undefined : folderUrl(options.models);
    const id = databaseName(name);
    const newWriter = () =>
      new Supervisor<Writer>(
        oneWorker(
          () => startWorker("writer"),
          // The snapshot fails if this is no longer the database that the collection opened.
          (api) => api.open(name).then(() => this.snapshot()),
        ),
        RESTARTING,
      );
    this.reader = new Supervisor<ReaderWorker>(
      oneWorker(
        () => startWorker("reader"),
        // A query that was under way goes on with the state that it had, if that is still the last.
        (api) => api.open(name, { create: !this.isOpen }).then(async () => this.isOpen && api.snapshot()),
      ),
      RESTARTING,
    );
    [this.writer, this.merger] = [newWriter(), newWriter()];
    this.events = new Events(id);
    this.models = new CollectionModels(
      url === undefined ? url : { url, keep: options.keep ?? true },
      options.embedder,
      platform,
      this.reader,
      this.events,
    );
    const embedding = new Embedding(
      this.models,
      this.writer,
      () => this.snapshot(),
      this.queries,
      this.events,
    );
    this.embed = backgroundTask(`embed ${id}`, () => embedding.run(), this.closing.signal);
    this.merge = backgroundTask(`merge ${id}`, () => this.mergeAll(), this.closing.signal);
    // Other tabs' writes too, since such a tab may close before its background work is done.
    this.events.on("change", () => this.workInBackground());
  }

  /** @internal */
  static async open<Meta>(name: string, options: CollectionOptions): Promise<Collection<Meta>> {
    const collection = new Collection<Meta>(name, options);
    try {
      const { language } = options;
      const snapshot = await collection.snapshot();
      collection.isOpen = true;
      const isNewLanguage = language !== undefined && language !== snapshot.language;
      if (isNewLanguage) await collection.writer.call((api) => api.setLanguage(language));
      // Without room to rebuild, the collection must still open, so that documents can be deleted or exported.
      if (isNewLanguage || snapshot.needsRebuild) await collection.merge().catch(() => {});
      // Not at once, so that a first query goes ahead of it.
      setTimeout(() => collection.workInBackground(), SETTLING_MS);
      return collection;
    } catch (error) {
      await collection.close();
      throw error;
    }
  }

  /** Adds or replaces documents, all or none. Resolves once they are on disk and searchable by keyword. */
  async put(documents: CollectionDocument<Meta> | readonly CollectionDocument<Meta>[]): Promise<void> {
    const batch = { documents: [documents].flat().map(checkedDocument) };
    return this.inTurn(() => this.putBatch(batch));
  }

  /** Ids that are not there are ignored. */
  async delete(ids: string | readonly string[]): Promise<void> {
    const distinct = [...new Set([ids].flat())];
    for (const id of distinct) checkId(id);
    return this.inTurn(async () =>
      this.announce({ deleted: await this.write((api, stamp) => api.delete(distinct, stamp)) }),
    );
  }

  clear(): Promise<void> {
    return this.inTurn(() =>
      this.write((api, stamp) => api.clear(stamp)).then(() => this.announce({ cleared: true })),
    );
  }

  async get(id: string): Promise<StoredDocument<Meta> | undefined> {
    checkId(id);
    return this.reader.call((api) => api.get(id)) as Promise<StoredDocument<Meta> | undefined>;
  }

  /** The documents without their text. */
  async list(options: ListOptions<Meta> = {}): Promise<ListedDocument<Meta>[]> {
    const { offset = 0, limit = Infinity } = options;
    const { filter, sort } = checkedMetadataOptions(options as ListOptions);
    checkFields({ offset, limit }, { offset: wholeNumber(0), limit: wholeNumber(0) });
    return this.reader.call((api) => api.list({ filter, sort, offset, limit })) as Promise<
      ListedDocument<Meta>[]
    >;
  }

  /** How many documents there are, or how many pass a filter. */
  async count(filter?: Filter<Meta>): Promise<number> {
    const checked = checkedMetadataOptions({ filter: filter as Filter }).filter;
    return checked ? this.reader.call((api) => api.count(checked)) : (await this.snapshot()).counts.documents;
  }

  /** `persistent` says whether the browser has agreed not to evict it. Bytes are those of the whole origin. */
  async status(): Promise<Counts & { persistent: boolean; usedBytes?: number; quotaBytes?: number }> {
    const [{ counts }, persistent, estimate] = await Promise.all([
      this.snapshot(),
      navigator.storage?.persisted(),
      navigator.storage?.estimate?.(),
    ]);
    return { ...counts, persistent: !!persistent, usedBytes: estimate?.usage, quotaBytes: estimate?.quota };
  }

  /** Asks the browser not to evict this origin's storage, as the first `put` does. */
  async persist(): Promise<boolean> {
    return !!(await navigator.storage?.persist().catch(() => false));
  }

  /** Resolves once every stored chunk has its vector. Rejects if there is no model to make them. */
  async embedded(): Promise<void> {
    await this.writes.ended;
    return this.embed();
  }

  /** Merges small segments and erases what was deleted now, rather than in a moment. */
  async compact(): Promise<void> {
    await this.writes.ended;
    return this.merge();
  }

  /** Downloads and starts the models ahead of the first query that needs them. */
  async load(upTo: Stage = "rerank", options: LoadOptions = {}): Promise<void> {
    if (upTo === "rerank" || !this.models.isEmbedderReady)
      await Models.load([await this.models.bundle()], upTo, options);
  }

  /** Returns the function that stops the listening. */
  on<Type extends keyof CollectionEvents>(
    type: Type,
    listener: (detail: CollectionEvents[Type]) => void,
  ): () => void {
    return this.events.on(type, listener);
  }

  /** The documents and their vectors as one file, read from storage as the stream is. */
  export(): ReadableStream<Uint8Array<ArrayBuffer>> {
    const { ended } = this.writes;
    return exportStream((id, limit) =>
      ended.then(() => this.writer.call((api) => api.documentsAfter(id, limit))),
    );
  }

  /** Adds or replaces the documents of an export, and returns their number. A faulty file changes nothing. */
  async import(source: Blob | ReadableStream<Uint8Array>): Promise<number> {
    check(
      "The source",
      source,
      source instanceof Blob || source instanceof ReadableStream,
      "a Blob, a File or a ReadableStream",
    );
    return this.inTurn(async () => {
      // A browser keeps a large Blob on disk, and it can be read twice.
      const file = source instanceof Blob ? source : await new Response(source).blob();
      const restoring = { own: await checkBackup(file), version: (await this.snapshot()).version };
      let count = 0;
      for await (const batch of readBackup(file)) {
        await this.putBatch(batch, restoring).catch((error) => {
          throw new InklingError(
            codeOf(error),
            `The import stopped after ${count} documents, and can be run again. ${messageOf(error)}`,
            { cause: error },
          );
        });
        count += batch.documents.length;
      }
      return count;
    });
  }

  /** Lets the writes that have begun finish, and stops the workers. */
  async close(): Promise<void> {
    this.closing.abort(
      new InklingError("closed", "This collection has been closed. Open it again to use it."),
    );
    clearTimeout(this.mergeTimer);
    this.models.close();
    await this.writes.drain();
    for (const worker of [this.reader, this.writer, this.merger]) worker.close(this.closing.signal.reason);
    this.events.close();
  }

  /** Closes the collection and removes it from storage, for every tab. */
  async destroy(): Promise<void> {
    await this.close();
    await new Promise((resolve, reject) => {
      const request = indexedDB.deleteDatabase(databaseName(this.name));
      request.onsuccess = resolve;
      request.onerror = () =>
        reject(new InklingError("storage", `The collection could not be removed: ${request.error?.message}`));
    });
    const events = new Events(databaseName(this.name));
    events.share("change", { put: [], deleted: [], cleared: true });
    events.close();
  }

  /** @internal */
  protected async pin({ signal }: Pick<Settings, "signal">): Promise<Sources> {
    const snapshot = await this.queries.track(this.snapshot());
    return sourcesOf(snapshot, this.reader, this.models, this.queries, signal);
  }

  /** @internal */
  protected async isOutdated(sources: Sources, code: ErrorCode): Promise<boolean> {
    return code === "blob-missing" && (await this.snapshot()).version !== sources.version;
  }

  /** @internal */
  protected defaultStage(settings: Settings): {
    upTo: Stage;
    shortfall?: Outcome["shortfall"];
  } {
    const canRerank = settings.reranker ?? this.models.loaded?.devices.rerank;
    if (!usesMeaning(settings) || settings.vector || this.models.isEmbedderReady)
      return { upTo: canRerank ? "rerank" : "model" };
    const error =
      this.models.refusal ??
      this.modelFailure?.error ??
      new InklingError("model-loading", "The model is not ready yet, so search is by keyword.");
    this.warmUp();
    return {
      upTo: canRerank ? "rerank" : "keyword",
      shortfall: { stage: "model", ...problemOf(error) },
    };
  }

  private snapshot(): Promise<Snapshot> {
    return this.reader.call((api) => api.snapshot());
  }

  private async putBatch({ documents, carried }: Batch, restoring?: Restoring): Promise<void> {
    const latest = new Map(documents.map((document) => [document.id, document]));
    this.persistence ??= this.persist();
    await this.write((api, stamp) => api.put([...latest.values()], { carried, restoring, stamp }));
    this.announce({ put: [...latest.keys()] });
  }

  /** Its stamp keeps a write that is sent twice from being stored twice. */
  private write<Value>(send: (api: Remote<Writer>, stamp: Stamp) => Promise<Value>): Promise<Value> {
    const stamp = this.writes.nextStamp();
    return this.writer.call((api) => send(api, stamp));
  }

  private inTurn<Value>(write: () => Promise<Value>): Promise<Value> {
    if (this.closing.signal.aborted) return Promise.reject(this.closing.signal.reason);
    return this.writes.add(write);
  }

  private announce({ put = [], deleted = [], cleared = false }: Partial<CollectionEvents["change"]>): void {
    if (cleared || put.length + deleted.length > 0) this.events.share("change", { put, deleted, cleared });
  }

  private workInBackground(): void {
    if (this.closing.signal.aborted) return;
    this.embed().catch((error) => this.report(error));
    this.mergeTimer ??= setTimeout(() => {
      this.mergeTimer = undefined;
      this.merge().catch((error) => this.report(error));
    }, MERGE_DELAY_MS);
  }

  private async mergeAll(): Promise<void> {
    if (!(await this.snapshot()).needsMerge) return;
    try {
      while (await this.merger.call((api) => api.merge()));
    } finally {
      this.merger.stop();
    }
  }

  /** Starts the embedder for the searches to come, and tells open results when it is ready. */
  private async warmUp(): Promise<void> {
    if (this.isWarming || Date.now() < (this.modelFailure?.time ?? 0) + RETRY_DELAY_MS) return;
    this.isWarming = true;
    try {
      await this.models.loadEmbedder();
      const { chunks, unembedded } = (await this.snapshot()).counts;
      this.events.emit("progress", { embedded: chunks - unembedded, total: chunks });
      this.workInBackground();
    } catch (error) {
      this.report(error);
    }
    this.isWarming = false;
  }

  private report(error: unknown): void {
    const code = codeOf(error);
    if (code === "closed") return;
    if (!this.models.isEmbedderReady && !["quota", "storage"].includes(code))
      this.modelFailure = { error, time: Date.now() };
    // Going without models is a choice, which results mention.
    if (code !== "no-models")
      this.events.emit("error", new InklingError(code, messageOf(error), { cause: error }));
  }
}
