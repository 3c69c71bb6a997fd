import { effect, signal } from "@preact/signals";
import { type IDBPDatabase, openDB } from "idb";
import { type Collection, openCollection } from "inkling-search";
import { kindOf, type NamedFile } from "inkling-search/files";
import { messageOf, storageName } from "inkling-search/internal";
import { type AddResult, addFiles, hasDatabase } from "../../shared/add-files.ts";
import { APP, type Downloads, MODELS } from "./downloads.ts";
import { VIEWER_URL } from "./stored-files.ts";
import { storedSignal } from "./stored-signal.ts";

/** In a set's place. No set's id can be this. */
export const OWN = "~";
export const OWN_TITLE = "Your files";
const STORE = "originals";

/** The reader's own material: text in a collection, and beside it the PDFs and images as they came. */
export class OwnFiles {
  readonly documents = signal<{ path: string; title: string }[]>([]);
  readonly result = signal<(AddResult & { isDone: boolean; replaced: number }) | undefined>(undefined);
  /** The share of the text that has its vectors, while more are being made. */
  readonly embedded = signal<number | undefined>(undefined);
  readonly problem = signal<string | undefined>(undefined);
  /** Wakes the other tabs, which may have no collection open. */
  private readonly changedAt = storedSignal("own-files", 0);
  private opening: { models: string | false; collection: Promise<Collection> } | undefined;
  private originals: Promise<IDBPDatabase> | undefined;
  private adding: Promise<void> = Promise.resolve();

  constructor(private readonly downloads: Downloads) {}

  async open(): Promise<void> {
    if (await hasDatabase(storageName(VIEWER_URL, STORE))) await this.list();
    if (this.documents.value.length === 0) this.downloads.miss(OWN);
    const seen = this.changedAt.value;
    effect(() => void (this.changedAt.value !== seen && this.list()));
    // The models may come later than the files.
    effect(() => void (this.documents.value.length > 0 && this.collection().catch(() => {})));
  }

  /** Opened again whenever the models are installed, updated or removed. */
  collection(): Promise<Collection> {
    const { saved } = this.downloads.copyState(MODELS);
    const models = saved ? VIEWER_URL + saved.folder : false;
    if (this.opening?.models !== models) {
      const earlier = this.opening?.collection;
      this.adding.then(async () => (await earlier)?.close()).catch(() => {});
      this.opening = { models, collection: this.start(models) };
    }
    return this.opening.collection;
  }

  add(files: readonly NamedFile[]): Promise<void> {
    const add = async () => {
      const before = new Set(this.documents.value.map(({ path }) => path));
      const show = ({ added, failures }: AddResult, isDone = false) => {
        const replaced = added.filter((path) => before.has(path)).length;
        this.result.value = { added, failures, replaced, isDone };
      };
      show({ added: [], failures: [] });
      try {
        const [collection, originals] = [await this.collection(), await this.database()];
        const result = await addFiles(collection, files, {
          onProgress: show,
          async keep({ kind, path, file }) {
            // A copy: a File is only a reference to the disk.
            if (kind === "image" || kindOf(path) === "pdf")
              await originals.put(STORE, new Blob([await file.arrayBuffer()]), path);
          },
        });
        await this.changed();
        show(result, true);
      } catch (error) {
        const cause = `This browser refuses to store it. ${messageOf(error)}`;
        show({ added: [], failures: files.map(({ path }) => ({ path, cause })) }, true);
      }
    };
    this.adding = this.adding.then(add);
    if (this.downloads.canSave.value && this.downloads.offer(APP) && !this.downloads.copyState(APP).saved)
      this.downloads.install(APP);
    return this.adding;
  }

  async remove(paths: readonly string[]): Promise<void> {
    try {
      const [collection, originals] = [await this.collection(), await this.database()];
      await collection.delete(paths);
      if ((await collection.count()) === 0) await originals.clear(STORE);
      else for (const path of paths) await originals.delete(STORE, path);
      this.result.value = undefined;
      await this.changed();
    } catch (error) {
      this.problem.value = messageOf(error);
    }
  }

  /** Those of the images too. */
  async paths(): Promise<string[]> {
    const originals = (await (await this.database()).getAllKeys(STORE)) as string[];
    return [...originals, ...this.documents.value.map(({ path }) => path)];
  }

  /** As a set stores it: HTML, unless it is a PDF or an image. */
  async read(path: string): Promise<Blob> {
    const content =
      (await (await this.database()).get(STORE, path)) ?? (await (await this.collection()).get(path))?.text;
    if (content === undefined) throw new Error("It is not among the files on this device.");
    return new Blob([content]);
  }

  private async start(models: string | false): Promise<Collection> {
    const collection = await openCollection(storageName(VIEWER_URL, "own"), { models, keep: false }).catch(
      (error) => {
        this.opening = undefined;
        throw error;
      },
    );
    collection.on("progress", ({ embedded, total }) => {
      this.embedded.value = embedded < total ? embedded / total : undefined;
    });
    collection.on("error", ({ message }) => {
      this.problem.value = message;
    });
    return collection;
  }

  private database(): Promise<IDBPDatabase> {
    this.originals ??= openDB(storageName(VIEWER_URL, STORE), 1, {
      upgrade: (database) => database.createObjectStore(STORE),
      terminated: () => {
        this.originals = undefined;
      },
    });
    return this.originals;
  }

  private async changed(): Promise<void> {
    await this.list();
    this.downloads.expect(OWN, this.documents.value.length > 0 ? "your own files" : undefined);
    this.changedAt.value = Date.now();
    await this.downloads.measure();
  }

  private async list(): Promise<void> {
    try {
      const listed = await (await this.collection()).list();
      this.documents.value = listed.map(({ id, title }) => ({ path: id, title: title ?? id }));
      this.problem.value = undefined;
    } catch (error) {
      this.problem.value = messageOf(error);
    }
  }
}
