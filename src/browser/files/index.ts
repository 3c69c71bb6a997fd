/** `inkling-search/files`: a reader's own files as documents. Each format's library loads when it is first needed. */
import type { NamedFile } from "./gather.ts";
import type { Pdf } from "./pdf.ts";

export { type FileKind, imageTypeOf, kindOf, nameOf } from "../../core/files/kinds.ts";
export { gatherFiles, type NamedFile } from "./gather.ts";
export type { DrawnPage, Pdf } from "./pdf.ts";
export { type ReadFile, readFiles } from "./read-files.ts";

export async function openPdf(file: Blob): Promise<Pdf> {
  return (await import("./pdf.ts")).openPdf(file);
}

export async function unzip(archive: Blob): Promise<NamedFile[]> {
  return (await import("./zip.ts")).unzip(archive);
}

export async function zip(files: readonly NamedFile[]): Promise<Blob> {
  return (await import("./zip.ts")).zip(files);
}
