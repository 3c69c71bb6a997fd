import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Addresses, urlOf } from "../../core/documents/addresses.ts";
import type { Document } from "../../core/documents/document.ts";
import { documentOfLines, readLines } from "../../core/documents/read-text.ts";
import { messageOf } from "../../core/errors.ts";
import { type FileKind, kindOf } from "../../core/files/kinds.ts";
import type { Contents, StoredFile } from "../../core/format/catalog.ts";
import type { LeftOut } from "../indexer/left-out.ts";
import { readPages } from "../indexer/pages/pages.ts";
import { linksIn, resolveLinks } from "../indexer/template/links.ts";
import { readPdfFile } from "../io/pdf-file.ts";
import type { Source } from "./source.ts";
import type { Staging } from "./staging.ts";

const OTHER_PAGE_KINDS: FileKind[] = ["markdown", "pdf"];
const PAGE_KINDS: FileKind[] = ["html", ...OTHER_PAGE_KINDS];

export interface SetFiles extends Pick<LeftOut, "dropped" | "omitted"> {
  /** With ids and addresses that start at the source's folder. */
  documents: Document[];
  contents: Contents;
  files: StoredFile[];
  /** The files that cannot be read or searched. */
  failures: { path: string; cause: string }[];
}

/** Adds a folder's pages to the staged files, with the files that they show or link to, and no others. */
export async function readSet(source: Source, staging: Staging): Promise<SetFiles> {
  const { root, paths, keep } = source;
  const { readMarkup } = await import("../../core/files/markup.ts");
  const pages = readPages(root, { files: [...paths], keep, linkStyle: "slash" });
  const documents = new Map(pages.documents.map((page) => [page.id, page]));
  const set: Omit<SetFiles, "documents" | "dropped"> = { contents: [], files: [], failures: [], omitted: [] };
  const addresses = new Addresses(paths);
  // Grows while it is walked. An HTML page that is not searched, such as one marked noindex, comes only by a link.
  const wanted = new Set(
    [...paths].filter((path) => documents.has(path) || OTHER_PAGE_KINDS.includes(kindOf(path))),
  );

  const index = (path: string, { title, html }: { title: string; html: string }) => {
    const original = { id: path, url: urlOf(path, "file"), title, text: html, format: "html" } as const;
    if (!/(^|>)\s*[^<\s]/.test(html)) throw new Error("It has no text.");
    const read = readLines(original);
    resolveLinks([{ id: path, lines: read.lines }], addresses);
    documents.set(path, { ...documentOfLines(original, read), links: linksIn(read.lines, path) });
  };

  const contentOf = async (path: string): Promise<Uint8Array> => {
    const kind = kindOf(path);
    const bytes = await readFile(join(root, path));
    if (kind === "pdf") {
      // One that cannot be searched, such as a scan, may still be read through a link.
      await readPdfFile(path, bytes)
        .then((text) => index(path, text))
        .catch((error) => set.failures.push({ path, cause: messageOf(error) }));
    }
    if (kind !== "html" && kind !== "markdown" && kind !== "text") return bytes;
    const article = readMarkup(path, bytes, { hasFrame: true, keepsHidden: keep?.includes("hidden") });
    if (article.hasHiddenText) set.omitted.push({ id: path, reason: "hidden text" });
    if (kind === "markdown") index(path, article);
    for (const href of article.references) {
      const target = addresses.target(href, { id: path });
      if (target && "path" in target) wanted.add(target.path);
    }
    return new TextEncoder().encode(article.html);
  };

  for (const path of wanted) {
    const content = await contentOf(path).catch((error) => {
      documents.delete(path);
      set.failures.push({ path, cause: messageOf(error) });
    });
    if (!content) continue;
    const parts = await staging.addDocument(content);
    set.files.push(...parts);
    set.contents.push([path, { parts: parts.map(({ hash }) => hash), title: documents.get(path)?.title }]);
  }
  const unseen = pages.dropped.filter(({ id }) => !wanted.has(id));
  const dropped = [...source.dropped.filter(({ id }) => PAGE_KINDS.includes(kindOf(id))), ...unseen];
  return { ...set, dropped, documents: [...paths].flatMap((path) => documents.get(path) ?? []) };
}
