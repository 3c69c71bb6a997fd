import { effect } from "@preact/signals";
import { type IDBPDatabase, openDB } from "idb";
import type { Collection } from "inkling-search";
import { kindOf, type NamedFile } from "inkling-search/files";
import { storageName } from "inkling-search/internal";
import { type AddResult, type FileStore, topOf } from "../../shared/add-files.ts";
import { Shelf } from "../../shared/shelf.ts";
import { APP, type Downloads, MODELS } from "./downloads.ts";
import { VIEWER_URL } from "./stored-files.ts";

/** In a set's place. No set's id can be this. */
export const OWN = "~";
export const OWN_TITLE = "Your files";
const STORE = "originals";

/** The reader's own material: text in a collection, and beside it the PDFs and images as they came. */
export class OwnFiles extends Shelf {
  private originals: Promise<IDBPDatabase> | undefined;

  constructor(private readonly downloads: Downloads) {
    super(storageName(VIEWER_URL, "own"), () => {
      const { saved } = downloads.copyState(MODELS);
      return { models: saved ? VIEWER_URL + saved.folder : false, keep: false };
    });
  }

  override async open(): Promise<void> {
    await super.open();
    if (this.documents.value.length === 0 && !this.problem.value) this.downloads.miss(OWN);
    // The models may come later than the files.
    effect(() => void (this.documents.value.length > 0 && this.collection().catch(() => {})));
  }

  override add(files: readonly NamedFile[]): Promise<AddResult> {
    if (this.downloads.canSave.value && this.downloads.offer(APP) && !this.downloads.copyState(APP).saved)
      this.downloads.install(APP);
    return super.add(files);
  }

  /** Those of the images too. */
  async paths(): Promise<string[]> {
    return [...(await imagesIn(await this.database())), ...this.documents.value.map(({ path }) => path)];
  }

  /** As a set stores it: HTML, unless it is a PDF or an image. */
  async read(path: string): Promise<Blob> {
    const content =
      (await (await this.database()).get(STORE, path)) ?? (await (await this.collection()).get(path))?.text;
    if (content === undefined) throw new Error("It is not among the files on this device.");
    return new Blob([content]);
  }

  protected override async storeOn(collection: Collection): Promise<FileStore> {
    const [text, originals] = [await super.storeOn(collection), await this.database()];
    const hasOriginal = (path: string) => ["image", "pdf"].includes(kindOf(path));
    return {
      paths: async () => [...(await text.paths()), ...(await imagesIn(originals))],
      holds: async (file) =>
        (file.kind === "image" || (await text.holds(file))) &&
        (!hasOriginal(file.path) || (await areEqual(await originals.get(STORE, file.path), file.file))),
      async put(file) {
        // A copy: a File is only a reference to the disk.
        if (hasOriginal(file.path))
          await originals.put(STORE, new Blob([await file.file.arrayBuffer()]), file.path);
        await text.put(file);
      },
      async delete(paths) {
        await text.delete(paths);
        const left = new Set((await text.paths()).map(topOf));
        if (left.size === 0) return originals.clear(STORE);
        // Images are not listed, so they go with the last document of their folder.
        const documents = paths.filter((path) => kindOf(path) !== "image");
        const emptied = new Set(documents.map(topOf).filter((folder) => !left.has(folder)));
        const images = (await imagesIn(originals)).filter((path) => emptied.has(topOf(path)));
        for (const path of [...paths.filter(hasOriginal), ...images]) await originals.delete(STORE, path);
      },
    };
  }

  protected override async changed(): Promise<void> {
    await super.changed();
    this.downloads.expect(OWN, this.documents.value.length > 0 ? "your own files" : undefined);
    await this.downloads.measure();
  }

  private database(): Promise<IDBPDatabase> {
    const forget = () => {
      this.originals = undefined;
    };
    this.originals ??= openDB(storageName(VIEWER_URL, STORE), 1, {
      upgrade: (database) => database.createObjectStore(STORE),
      terminated: forget,
    });
    this.originals.catch(forget);
    return this.originals;
  }
}

async function imagesIn(originals: IDBPDatabase): Promise<string[]> {
  return ((await originals.getAllKeys(STORE)) as string[]).filter((path) => kindOf(path) === "image");
}

async function areEqual(stored: Blob | undefined, given: Blob): Promise<boolean> {
  if (stored?.size !== given.size) return false;
  const [a, b] = [new Uint8Array(await stored.arrayBuffer()), new Uint8Array(await given.arrayBuffer())];
  return a.every((byte, at) => byte === b[at]);
}
