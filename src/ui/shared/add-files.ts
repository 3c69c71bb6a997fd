/** Takes in a reader's files, so that none replaces another without their word. */
import { InklingError } from "inkling-search";
import { kindOf, type NamedFile, type ReadFile, readFiles } from "inkling-search/files";
import { groupBy, messageOf } from "inkling-search/internal";

export type ReadableFile = Exclude<ReadFile, { kind: "failure" }>;

/** Where the files go, each under its path. */
export interface FileStore {
  paths(): Promise<string[]>;
  /** Whether putting it would change nothing. */
  holds(file: ReadableFile): Promise<boolean>;
  put(file: ReadableFile): Promise<void>;
  delete(paths: readonly string[]): Promise<void>;
}

/** The stored files that a new file, folder or archive would take the place of. */
export interface Clash {
  name: string;
  changed: string[];
  /** Those that it lacks. */
  removed: string[];
}

export type Resolution = "replace" | "keep-both" | "skip";

/** The lists hold the paths of documents. */
export interface AddResult {
  added: string[];
  unchanged: string[];
  skipped: string[];
  removed: string[];
  /** The new names under which both were kept. */
  renamed: string[];
  failures: { path: string; cause: string }[];
  /** How many files have been read, and how many there are, unless some are in archives. */
  readCount: number;
  totalCount?: number;
}

export interface AddOptions {
  /** Is called at most once, before anything is stored. */
  ask(clashes: Clash[]): Promise<Resolution>;
  onProgress(result: AddResult): void;
}

/** One thing that the reader gave: a file, a folder, or an archive, which becomes a folder. */
interface Item {
  name: string;
  isFile: boolean;
  files: NamedFile[];
  /** Its name, or that of a copy of it which is already stored. */
  place: string;
  /** Only if it had to be compared, since all that is read takes memory. */
  read?: ReadFile[];
  clash?: Clash;
}

const NO_TEXT = "An image has no text to search.";

/** Stores each readable file, and names each of the others with the cause. */
export async function addFiles(
  store: FileStore,
  files: readonly NamedFile[],
  { ask, onProgress }: AddOptions,
): Promise<AddResult> {
  const result = emptyResult();
  if (files.every(({ path }) => kindOf(path) === "image"))
    return { ...result, failures: files.map(({ path }) => ({ path, cause: NO_TEXT })) };
  if (!files.some(({ path }) => kindOf(path) === "zip")) result.totalCount = files.length;
  async function* read(item: Item) {
    for await (const file of readFiles(item.files)) {
      result.readCount++;
      onProgress(result);
      yield file;
    }
  }

  const items = itemsOf(files);
  const stored = groupBy(await store.paths(), topOf);
  for (const item of items.filter(({ name }) => stored.has(name))) {
    item.read = [];
    for await (const file of read(item)) item.read.push(file);
    await compare(store, stored, item);
  }
  const clashes = items.flatMap(({ clash }) => clash ?? []);
  const resolution = clashes.length > 0 ? await ask(clashes) : "replace";

  const taken = new Set([...stored.keys(), ...items.map(({ name }) => name)]);
  // A new name would part images from the documents that came with them, so then all go into a folder together.
  const partsImages = ({ clash, read }: Item) => clash && !read!.some(({ kind }) => kind === "document");
  const folder =
    resolution === "keep-both" && items.some(partsImages) && freeName({ name: "Copy", isFile: false }, taken);
  const used = new Set<string>();
  const writer = new Writer(store, result);
  for (const item of items) {
    const { clash } = item;
    if (clash && resolution === "skip") {
      for (const { kind, path } of item.read!) if (kind === "document") result.skipped.push(path);
      continue;
    }
    let place = folder ? item.name : item.place;
    // Of two that come together under one name, neither is the newer.
    const isRenamed = (clash && resolution === "keep-both" && !folder) || used.has(place);
    if (isRenamed) place = freeName(item, taken);
    else if (clash && resolution === "replace") writer.retire(clash.removed);
    taken.add(place);
    const target = folder ? `${folder}/${place}` : place;
    for await (const file of item.read ?? read(item)) {
      if (file.kind !== "failure") used.add(place);
      await writer.write(movedTo(target, item, file));
      onProgress(result);
    }
    if ((folder || isRenamed) && used.has(place)) result.renamed.push(target);
  }
  await writer.finish();
  return result;
}

export function emptyResult(): AddResult {
  return { added: [], unchanged: [], skipped: [], removed: [], renamed: [], failures: [], readCount: 0 };
}

/** The name of the file or folder that a path starts with. */
export function topOf(path: string): string {
  return path.split("/", 1)[0]!;
}

export function causeOf(error: unknown): string {
  const isFull =
    error instanceof InklingError ? error.code === "quota" : (error as Error).name === "QuotaExceededError";
  return isFull ? "There is not enough room in this browser's storage." : messageOf(error);
}

/** Stores documents as they come. Their images follow, and what they supersede goes, only once one of them is in. */
class Writer {
  private readonly seen = new Set<string>();
  private readonly images: ReadableFile[] = [];
  private retired: string[] = [];

  constructor(
    private readonly store: FileStore,
    private readonly result: AddResult,
  ) {}

  retire(paths: readonly string[]): void {
    this.retired = this.retired.concat(paths);
  }

  async write(file: ReadFile): Promise<void> {
    if (file.kind === "failure") this.fail(file, file.cause);
    else if (this.seen.has(file.path)) this.fail(file, "Another of these files has the same name.");
    else if (file.kind === "image") this.images.push(file);
    else await this.put(file);
    this.seen.add(file.path);
  }

  async finish(): Promise<void> {
    const { result } = this;
    if (result.added.length + result.unchanged.length > 0) {
      for (const image of this.images) await this.put(image);
      if (this.retired.length > 0) await this.store.delete(this.retired);
      result.removed = this.retired.filter((path) => kindOf(path) !== "image");
    } else if (result.skipped.length === 0) for (const image of this.images) this.fail(image, NO_TEXT);
  }

  private async put(file: ReadableFile): Promise<void> {
    try {
      const isHeld = await this.store.holds(file);
      if (!isHeld) await this.store.put(file);
      if (file.kind === "document") this.result[isHeld ? "unchanged" : "added"].push(file.path);
    } catch (error) {
      this.fail(file, causeOf(error));
    }
  }

  private fail({ path }: ReadFile, cause: string): void {
    this.result.failures.push({ path, cause });
  }
}

function itemsOf(files: readonly NamedFile[]): Item[] {
  const groups = groupBy(files, ({ path }, at) => (path.includes("/") ? topOf(path) : at));
  return Array.from(groups.values(), (files) => {
    const name = topOf(unpackedPath(files[0]!.path));
    return { name, isFile: files[0]!.path === name, files, place: name };
  });
}

/** Gives an item its clash, unless it takes nothing from what has its name, or from a copy that was kept beside that. */
async function compare(store: FileStore, stored: Map<string, string[]>, item: Item): Promise<void> {
  if (item.read!.every(({ kind }) => kind === "failure")) return;
  let first: Clash | undefined;
  for (let number = 1; stored.has(numbered(item, number)); number++) {
    const place = numbered(item, number);
    const files = item.read!.map((file) => movedTo(place, item, file));
    const clash = await clashOf(store, place, stored.get(place)!, files);
    if (clash.changed.length + clash.removed.length === 0) {
      item.place = place;
      return;
    }
    first ??= clash;
  }
  item.clash = first;
}

async function clashOf(store: FileStore, name: string, paths: string[], files: ReadFile[]): Promise<Clash> {
  const byPath = new Map(files.map((file) => [file.path, file]));
  // What could not be read is not known to be gone, and may be a folder or an archive.
  const unread = files.flatMap(({ kind, path }) => (kind === "failure" ? `${unpackedPath(path)}/` : []));
  const clash: Clash = { name, changed: [], removed: [] };
  for (const path of paths) {
    const file = byPath.get(path);
    if (!file && !unread.some((folder) => path.startsWith(folder))) clash.removed.push(path);
    if (file && file.kind !== "failure" && !(await store.holds(file))) clash.changed.push(path);
  }
  return clash;
}

/** An archive that cannot be opened is still named as it was given. */
function movedTo(place: string, { name }: Item, file: ReadFile): ReadFile {
  return topOf(file.path) === name ? { ...file, path: place + file.path.slice(name.length) } : file;
}

function unpackedPath(path: string): string {
  return kindOf(path) === "zip" ? path.slice(0, -".zip".length) : path;
}

function freeName(item: Pick<Item, "name" | "isFile">, taken: ReadonlySet<string>): string {
  let number = 2;
  while (taken.has(numbered(item, number))) number++;
  return numbered(item, number);
}

/** `notes (2).md`, or for a folder `notes.v1 (2)`. */
function numbered({ name, isFile }: Pick<Item, "name" | "isFile">, number: number): string {
  if (number === 1) return name;
  return name.replace(isFile ? /(?=\.[^.]*$)|$/ : /$/, ` (${number})`);
}
