/** A set as one zip file: its record, and its files under their paths in the viewer. */
import type { SaveOptions } from "inkling-search";
import { type NamedFile, unzip, zip } from "inkling-search/files";
import {
  CATALOG_FORMAT,
  type DocSet,
  documentPath,
  FOLDERS,
  hashOf,
  SET_ID,
  type StoredFile,
} from "inkling-search/internal";
import { Copy } from "./copy.ts";
import { keyOf } from "./downloads.ts";
import { fetchFile, RUNNING_APP, unpackJson, VIEWER_URL } from "./stored-files.ts";

export const SET_EXTENSION = ".inkling";
const RECORD_FILE = "inkling-set.json";
const BUNDLE = /^bundles\/[\da-f]{16}\/$/;
const DOCUMENT = /^documents\/[\da-f]{16}\.bin$/;
const INDEX_DATA = /^(inkling\.json|data\/[\da-f]{16}\/\d+\.bin)$/;
const LANGUAGE_SCRIPT = /^languages\/[a-z-]+\.js$/i;

export async function exportSet(set: DocSet): Promise<File> {
  const copy = new Copy(keyOf(set.id));
  if (!(await copy.isWhole(set))) throw new Error("Some of its files are missing. Repair it first.");
  const record = new Blob([JSON.stringify({ inklingSet: CATALOG_FORMAT, set })]);
  const archive = await zip([
    { path: RECORD_FILE, bytes: record.size, read: async () => record },
    ...(await copy.files(set)).map(({ path, bytes }) => ({
      path,
      bytes,
      read: async () => (await copy.read(path))!,
    })),
  ]);
  return new File([archive], set.id + SET_EXTENSION);
}

/** Opens an export for `Downloads.install`. Like a document, it is untrusted: it may bring data, and no code. */
export async function openExport(file: NamedFile): Promise<{ set: DocSet; fetch: SaveOptions["fetch"] }> {
  const entries = await unzip(await file.read()).catch(() =>
    refuse("It is cut short, or is not an exported set."),
  );
  const sources = new Map(entries.map(({ path, read }) => [path, read]));
  const read = async (path: string) =>
    (await sources
      .get(path)?.()
      .catch(() => refuse(`Its file ${path} is damaged.`))) ??
    refuse(`It lacks ${path}, so it is not a whole set.`);

  const { inklingSet, set }: { inklingSet: number; set: DocSet } = JSON.parse(
    await (await read(RECORD_FILE)).text(),
  );
  if (inklingSet > CATALOG_FORMAT) refuse("It comes from a newer viewer.");
  if (!isSet(set)) refuse("Its description of the set is faulty.");
  checkManifest(await (await read(`${set.folder}inkling.json`)).text());

  const files: StoredFile[] = [];
  for (const listed of await unpackJson<StoredFile[]>(await read(set.inventory.path))) {
    const { path } = listed;
    const inBundle = path.startsWith(set.folder) ? path.slice(set.folder.length) : "";
    if (LANGUAGE_SCRIPT.test(inBundle)) {
      const own = await fetchFile(`${RUNNING_APP}inkling/${inBundle}`);
      sources.set(path, async () => own);
      files.push(await describe(path, own));
    } else if (INDEX_DATA.test(inBundle) || path === documentPath(listed.hash)) files.push(listed);
    else refuse(`It holds ${path}, which is no part of a set.`);
  }

  const fetch = async (url: string) => {
    const type = url.endsWith(".js") ? "text/javascript" : "application/octet-stream";
    return new Response(await read(url.slice(VIEWER_URL.length)), { headers: { "content-type": type } });
  };
  const listed = await unpackJson(await read(set.inventory.path));
  if (JSON.stringify(files) === JSON.stringify(listed)) return { set, fetch };
  // This viewer's scripts differ from those of the one that it came from.
  const packed = await new Response(
    new Blob([JSON.stringify(files)]).stream().pipeThrough(new CompressionStream("gzip")),
  ).blob();
  const inventory = await describe(documentPath(await hashOf(await packed.arrayBuffer())), packed);
  sources.set(inventory.path, async () => packed);
  return { set: { ...set, inventory }, fetch };
}

function isSet(set: DocSet): boolean {
  const { id, title, folder, contents, inventory, home = "", bytes, pageCount, modelFolders } = set;
  return (
    [id, title, folder, home, ...(Array.isArray(modelFolders) ? modelFolders : [0])].every(
      (text) => typeof text === "string",
    ) &&
    [bytes, pageCount].every(Number.isFinite) &&
    SET_ID.test(id) &&
    BUNDLE.test(folder) &&
    DOCUMENT.test(contents) &&
    DOCUMENT.test(inventory?.path)
  );
}

/** The manifest says where the search worker fetches from, and which scripts and WebAssembly it runs. */
function checkManifest(text: string): void {
  const PLACES = new Map<string, RegExp>([
    ["folder", /^(data|models)\/[\da-f]{16}$/],
    ["grammar", LANGUAGE_SCRIPT],
    ["sharedModels", /^\.\.\/\.\.\/models\/$/],
  ]);
  const leadsOut = () => refuse("Its index refers to files that are no part of a set.");
  const { runtimes = {} } = JSON.parse(text, (key, value) =>
    PLACES.get(key)?.test(value) === false ? leadsOut() : value,
  );
  if (Object.values<{ folder: string }>(runtimes).some(({ folder }) => !folder.startsWith(FOLDERS.models)))
    leadsOut();
}

async function describe(path: string, content: Blob): Promise<StoredFile> {
  return { path, bytes: content.size, hash: await hashOf(await content.arrayBuffer()) };
}

function refuse(cause: string): never {
  throw new Error(cause);
}
