import { type Collection, InklingError } from "inkling-search";
import { type NamedFile, type ReadFile, readFiles } from "inkling-search/files";
import { messageOf } from "inkling-search/internal";

export interface AddResult {
  /** The paths of the documents that went in. */
  added: string[];
  failures: { path: string; cause: string }[];
}

export interface AddOptions {
  /** Stores a file itself, before it becomes searchable. Without this, images are passed over. */
  keep?(file: Exclude<ReadFile, { kind: "failure" }>): Promise<void>;
  onProgress(result: AddResult): void;
}

/** Puts each readable file into a collection under its path, and names each of the others with the cause. */
export async function addFiles(
  collection: Collection,
  files: readonly NamedFile[],
  { keep, onProgress }: AddOptions,
): Promise<AddResult> {
  const { added, failures }: AddResult = { added: [], failures: [] };
  const images: string[] = [];
  for await (const file of readFiles(files)) {
    const { path } = file;
    try {
      if (file.kind === "failure") throw new Error(file.cause);
      if (added.includes(path)) throw new Error("Another of these files has the same name.");
      await keep?.(file);
      if (file.kind === "image") images.push(path);
      else {
        await collection.put({ id: path, title: file.title, text: file.html, format: "html" });
        added.push(path);
      }
    } catch (error) {
      failures.push({ path, cause: causeOf(error) });
    }
    onProgress({ added, failures });
  }
  // Beside documents, images are their illustrations.
  if (added.length === 0)
    failures.push(...images.map((path) => ({ path, cause: "An image has no text to search." })));
  return { added, failures };
}

/** Most people have no files here, and should not start a collection's workers to learn that. */
export async function hasDatabase(suffix: string): Promise<boolean> {
  try {
    // Firefox before 126 cannot say.
    return (await indexedDB.databases?.())?.some(({ name }) => name?.endsWith(suffix)) ?? true;
  } catch {
    return false;
  }
}

function causeOf(error: unknown): string {
  const isFull =
    error instanceof InklingError ? error.code === "quota" : (error as Error).name === "QuotaExceededError";
  return isFull ? "There is not enough room in this browser's storage." : messageOf(error);
}
