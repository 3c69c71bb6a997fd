import { signal } from "@preact/signals";
import { type Collection, type CollectionOptions, openCollection } from "inkling-search";
import type { NamedFile } from "inkling-search/files";
import { withLock } from "inkling-search/internal";
import { type AddResult, addFiles, causeOf, emptyResult, type FileStore } from "./add-files.ts";
import { askAboutClashes } from "./ask-about-clashes.ts";
import type { Problem } from "./failure.tsx";

/** An add says that it is waiting for another tab's once it has done so for this long. */
const WAITING_MS = 500;
const HEADLINES = {
  list: "Your files could not be opened.",
  add: "Your files could not all be stored.",
  remove: "Your files could not be removed.",
  embed: "Your files could not be made ready for search by meaning.",
};

/** An add, under way or over. */
export type Intake = AddResult & { phase: "waiting" | "adding" | "done" };

/** A reader's own files in a collection, the same in every tab. The viewer and the demo each have one. */
export class Shelf {
  /** Is replaced whenever one of them changes. */
  readonly documents = signal<{ path: string; title: string; revision: string | number }[]>([]);
  readonly intake = signal<Intake | undefined>(undefined);
  /** The share of the text that has its vectors, while more are being made. */
  readonly embedded = signal<number | undefined>(undefined);
  readonly problem = signal<Problem | undefined>(undefined);
  /** The collection's own events reach only the tabs that have it open. */
  private readonly tabs: BroadcastChannel;
  private opening: { models: CollectionOptions["models"]; collection: Promise<Collection> } | undefined;
  private work: Promise<unknown> = Promise.resolve();
  private adding: Promise<unknown> = Promise.resolve();
  private progressCount = 0;

  constructor(
    private readonly name: string,
    private readonly optionsNow: () => CollectionOptions,
  ) {
    this.tabs = new BroadcastChannel(`shelf ${name}`);
  }

  get isAdding(): boolean {
    return (this.intake.value?.phase ?? "done") !== "done";
  }

  /** Lists the files, now and whenever another tab changes them. */
  open(): Promise<void> {
    this.tabs.onmessage = () => this.list();
    // A page in the back-forward cache hears nothing, and a tab that is closed during an add says nothing.
    document.addEventListener("visibilitychange", () => document.hidden || this.list());
    return this.list();
  }

  /** Opened again whenever the models change. The earlier one stays open for the work that has begun. */
  collection(): Promise<Collection> {
    const options = this.optionsNow();
    if (!this.opening || this.opening.models !== options.models) {
      const earlier = this.opening?.collection;
      this.work.then(async () => (await earlier)?.close()).catch(() => {});
      this.opening = { models: options.models, collection: this.start(options) };
    }
    return this.opening.collection;
  }

  /** One add at a time, in all tabs, or a file could be stored between a question and its answer. */
  add(files: readonly NamedFile[]): Promise<AddResult> {
    let latest = emptyResult();
    const show = (phase: Intake["phase"], result = latest) => {
      latest = result;
      this.intake.value = { ...result, phase };
    };
    const onProgress = (result: AddResult) => show("adding", result);
    const adding = this.adding.then(async () => {
      show("adding");
      const waiting = setTimeout(show, WAITING_MS, "waiting");
      const add = async () => {
        clearTimeout(waiting);
        show("adding");
        latest = await this.change((store) => addFiles(store, files, { ask: askAboutClashes, onProgress }));
      };
      await this.attempt(
        "add",
        () => withLock(`shelf ${this.name}`, add),
        () => this.add(files),
      );
      clearTimeout(waiting);
      show("done");
      return latest;
    });
    this.adding = adding;
    return adding;
  }

  remove(paths: readonly string[]): Promise<void> {
    if (this.intake.value?.phase === "done") this.intake.value = undefined;
    return this.attempt("remove", () => this.change((store) => store.delete(paths)));
  }

  /** Keeps documents as text. It has no use for images. */
  protected async storeOn(collection: Collection): Promise<FileStore> {
    return {
      paths: async () => (await collection.list()).map(({ id }) => id),
      async holds(file) {
        if (file.kind === "image") return false;
        const stored = await collection.get(file.path);
        return stored?.text === file.html && stored.title === file.title;
      },
      async put(file) {
        if (file.kind === "document")
          await collection.put({ id: file.path, title: file.title, text: file.html, format: "html" });
      },
      delete: (paths) => collection.delete(paths),
    };
  }

  /** After this tab has added or removed files. */
  protected async changed(): Promise<void> {
    this.tabs.postMessage("changed");
    await this.list();
  }

  private change<Value>(edit: (store: FileStore) => Promise<Value>): Promise<Value> {
    return this.use(async (collection) => edit(await this.storeOn(collection))).finally(() => this.changed());
  }

  private use<Value>(work: (collection: Collection) => Promise<Value>): Promise<Value> {
    const done = this.collection().then(work);
    this.work = Promise.allSettled([this.work, done]).then(() => {});
    return done;
  }

  private async list(): Promise<void> {
    if (!this.opening && !(await mayExist(this.name))) return;
    const list = async (collection: Collection) => {
      const [listed] = await Promise.all([collection.list(), this.measure(collection)]);
      const documents = listed.map(({ id, title = id, revision }) => ({ path: id, title, revision }));
      if (JSON.stringify(documents) !== JSON.stringify(this.documents.peek()))
        this.documents.value = documents;
    };
    await this.attempt("list", () => this.use(list));
  }

  private async start(options: CollectionOptions): Promise<Collection> {
    const collection = await openCollection(this.name, options).catch((error) => {
      this.opening = undefined;
      throw error;
    });
    collection.on("progress", ({ embedded, total }) => {
      this.progressCount++;
      this.showEmbedded(embedded, total);
      this.forget("embed");
    });
    const embed = () => collection.embedded().catch((error) => error.code === "closed" || fail(error));
    const fail = (error: unknown): void => this.fail("embed", error, embed);
    collection.on("error", fail);
    this.forget("embed");
    this.measure(collection).catch(() => {});
    return collection;
  }

  /** The first event may come only when all is done, and those who search must learn of that too. */
  private async measure(collection: Collection): Promise<void> {
    const { progressCount } = this;
    const { chunks, unembedded } = await collection.status();
    if (progressCount === this.progressCount) this.showEmbedded(chunks - unembedded, chunks);
  }

  private showEmbedded(embedded: number, total: number): void {
    this.embedded.value =
      embedded < total && this.optionsNow().models !== false ? embedded / total : undefined;
  }

  private async attempt(
    task: keyof typeof HEADLINES,
    run: () => Promise<void>,
    retry: () => unknown = () => this.attempt(task, run),
  ): Promise<void> {
    await run().then(
      () => this.forget(task),
      (error) => this.fail(task, error, retry),
    );
  }

  private fail(task: keyof typeof HEADLINES, error: unknown, retry: () => unknown): void {
    this.problem.value = {
      headline: HEADLINES[task],
      cause: causeOf(error),
      retry: () => {
        this.forget(task);
        retry();
      },
    };
  }

  private forget(task: keyof typeof HEADLINES): void {
    if (this.problem.peek()?.headline === HEADLINES[task]) this.problem.value = undefined;
  }
}

/** Most people have no files here, and should not start a collection's workers to learn that. */
async function mayExist(name: string): Promise<boolean> {
  try {
    // Firefox lists its databases only from version 126.
    return (await indexedDB.databases?.())?.some((each) => each.name?.endsWith(name)) ?? true;
  } catch {
    return false;
  }
}
