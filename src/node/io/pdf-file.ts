import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { PDFDocumentProxy } from "pdfjs-dist";
import { readPdf } from "../../core/files/pdf-text.ts";
import { packageFile } from "./package-files.ts";

/** A PDF's title, and its text as HTML with a section for each page. */
export function readPdfFile(path: string, bytes: Uint8Array): Promise<{ title: string; html: string }> {
  return readPdf(path, openPdf(bytes));
}

async function openPdf(bytes: Uint8Array): Promise<PDFDocumentProxy> {
  const { getDocumentProxy } = await import("unpdf");
  // A copy, since pdf.js takes the bytes for its own.
  const options = { BinaryDataFactory: CharacterMaps, cMapPacked: true, verbosity: 0 };
  return getDocumentProxy(new Uint8Array(bytes), options) as unknown as Promise<PDFDocumentProxy>;
}

/** Finds pdf.js's character maps under the names that the build gives them. Text needs none of its other data. */
class CharacterMaps {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    return new Uint8Array(await readFile(join(packageFile("files/cmaps"), `${basename(filename)}.bin`)));
  }
}
