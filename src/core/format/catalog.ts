/**
 * What `inkling viewer` publishes and the app reads. Only the page, the service worker and the catalog change under
 * their names. Every path starts at the viewer's folder.
 */

export const CATALOG_FILE = "viewer.json";
export const CATALOG_FORMAT = 1;
/** A copy of the page in the app's folder. Not HTML by name, since some hosts rewrite HTML. */
export const PAGE_COPY = "page.bin";
/** The folders whose files never change. */
export const FOLDERS = { app: "app/", bundles: "bundles/", documents: "documents/", models: "models/" };
export const SET_ID = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*$/u;

export interface Catalog {
  inklingViewer: typeof CATALOG_FORMAT;
  app: Download;
  sets: DocSet[];
  /** Its folder is a bundle without an index, for the reader's own files. */
  models?: Download;
}

/** Files that are saved for offline use as a whole. */
export interface Download {
  /** Differs from version to version. */
  folder: string;
  bytes: number;
  /** Holds a `StoredFile` for each of the others, as gzipped JSON. */
  inventory: StoredFile;
}

/** Its folder is its bundle, in which a page's id is `<the set's id>/<path>`. */
export interface DocSet extends Download {
  id: string;
  title: string;
  pageCount: number;
  /** Holds its `Contents`, as gzipped JSON. */
  contents: string;
  /** The path of the page to open first. */
  home?: string;
  /** The folders of the models that its index was made for. */
  modelFolders: string[];
}

export interface StoredFile {
  path: string;
  bytes: number;
  /** The first 16 hex digits of its SHA-256. */
  hash: string;
  /** The same of a blob's content. A host's label may have had the browser unpack it, and it is then packed anew. */
  unpackedHash?: string;
}

/**
 * A set's files, by their paths in its source. Each is stored in gzipped parts, which no browser would show as a page.
 * HTML, Markdown and text are stored as HTML. Pages that are searched have a title.
 */
export type Contents = [path: string, entry: { parts: string[]; title?: string }][];

export function documentPath(hash: string): string {
  return `${FOLDERS.documents}${hash}.bin`;
}

/** Storage is shared by the whole origin, so its names start with the viewer's address. */
export function storageName(viewerUrl: string, name: string): string {
  return `inkling-viewer:${viewerUrl}:${name}`;
}

/** Where in a download's cache its `Download` is kept, once all its files are there. */
export const RECORD_PATH = "saved.json";
