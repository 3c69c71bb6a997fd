import { isHidden } from "../../core/files/kinds.ts";

export interface NamedFile {
  /** With forward slashes, from the folder or archive that was given. */
  path: string;
  bytes: number;
  read(): Promise<Blob>;
}

/** The files of an `<input type="file">`, or of a drop with its folders entered. Call it during the event. */
export async function gatherFiles(source: DataTransfer | Iterable<File>): Promise<NamedFile[]> {
  if (!(source instanceof DataTransfer))
    return [...source]
      .filter((file) => !isHidden(file.webkitRelativePath))
      .map((file) => named(file.webkitRelativePath || file.name, file));
  // A drop's items are gone after the first `await`.
  const items = Array.from(source.items, (item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const found = items.map(({ entry, file }) =>
    entry?.isDirectory ? filesUnder(entry) : file ? [named(file.name, file)] : [],
  );
  return (await Promise.all(found)).flat();
}

function named(path: string, file: File): NamedFile {
  return { path, bytes: file.size, read: async () => file };
}

async function filesUnder(entry: FileSystemEntry): Promise<NamedFile[]> {
  const path = entry.fullPath.slice(1);
  if (isHidden(path)) return [];
  try {
    if (entry.isFile)
      return [named(path, await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)))];
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const files: NamedFile[] = [];
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
      if (batch.length === 0) return files;
      files.push(...(await Promise.all(batch.map(filesUnder))).flat());
    }
  } catch (error) {
    return [{ path, bytes: 0, read: () => Promise.reject(error) }];
  }
}
