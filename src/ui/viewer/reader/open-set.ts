import { Addresses, type Contents, type DocSet, documentPath } from "inkling-search/internal";
import { downloads, own } from "../state.ts";
import { OWN } from "../storage/own-files.ts";
import { fetchFile, unpack, unpackJson } from "../storage/stored-files.ts";

/** A set, or the reader's own files, open for reading. */
export interface Docs {
  id: string;
  pages: { path: string; title: string }[];
  files: Addresses;
  read(path: string): Promise<Blob>;
}

const contentsByFile = new Map<string, Contents>();

export async function openDocs(id: string): Promise<Docs> {
  if (id === OWN) {
    const files = new Addresses(await own.paths());
    return { id, pages: own.documents.value, files, read: (path) => own.read(path) };
  }
  const find = () => downloads.sets.value.find((set) => set.id === id);
  if (!find()) await downloads.refresh();
  const set = find();
  if (set) return openSet(set);
  throw new Error(
    downloads.catalog.value
      ? `This viewer has no set named “${id}”.`
      : "Its set is not saved on this device, and the network cannot be reached.",
  );
}

async function openSet({ id, contents: file }: DocSet): Promise<Docs> {
  const contents = contentsByFile.get(file) ?? (await unpackJson<Contents>(await fetchFile(file)));
  contentsByFile.set(file, contents);
  const entries = new Map(contents);
  const readPart = async (hash: string) => unpack(await fetchFile(documentPath(encodeURIComponent(hash))));
  return {
    id,
    pages: contents.flatMap(([path, { title }]) => (title ? { path, title } : [])),
    files: new Addresses(entries.keys()),
    read: async (path) => new Blob(await Promise.all(entries.get(path)!.parts.map(readPart))),
  };
}

/** Changes when a set has to be opened again. */
export function versionOf(id: string): unknown {
  return id === OWN ? own.documents.value : downloads.sets.value.find((set) => set.id === id)?.contents;
}
