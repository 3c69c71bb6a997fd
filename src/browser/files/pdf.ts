import {
  GlobalWorkerOptions,
  getDocument,
  type PDFDocumentProxy,
  TextLayer,
  Util,
} from "pdfjs-dist/legacy/build/pdf.mjs";
import type { Bookmark } from "../../core/files/kinds.ts";
import { linesOf } from "../../core/files/pdf-lines.ts";
import { bookmarksOf, pageOf, readPdf, textContentOf } from "../../core/files/pdf-text.ts";

/** The build puts pdf.js's worker and data in the folder of this script. */
const beside = (path: string) => new URL(path, import.meta.url).href;

/** iOS leaves a canvas of twice as many blank, and limits the memory of all together. */
const MAX_PIXELS = 2 ** 23;

export interface Pdf {
  pageCount: number;
  /** The first page's width over its height. */
  aspectRatio: number;
  /** The size of most of the print and its left margin, as shares of a page's width, if the middle pages have text. */
  print: { size: number; margin: number } | undefined;
  bookmarks: Bookmark[];
  /** Paints a page this many CSS pixels wide. */
  draw(number: number, width: number): Promise<DrawnPage>;
  close(): Promise<void>;
}

export interface DrawnPage {
  canvas: HTMLCanvasElement;
  /** The page's words, placed to lie over the canvas. It needs pdf.js's `textLayer` styles. */
  text: HTMLElement;
  /** `box` is the left, top, width and height, as shares of the page's. */
  links: { href: string; box: number[] }[];
}

export async function pdfText(path: string, file: Blob): Promise<{ title: string; html: string }> {
  return readPdf(path, load(file));
}

export async function openPdf(file: Blob): Promise<Pdf> {
  const pdf = await load(file);
  const { width, height } = (await pdf.getPage(1)).getViewport({ scale: 1 });
  return {
    pageCount: pdf.numPages,
    aspectRatio: width / height,
    print: await printOf(pdf).catch(() => undefined),
    bookmarks: await bookmarksOf(pdf),
    draw: (number, width) => draw(pdf, number, width),
    close: () => pdf.loadingTask.destroy(),
  };
}

async function load(file: Blob): Promise<PDFDocumentProxy> {
  GlobalWorkerOptions.workerSrc = beside("pdf-worker.js");
  const task = getDocument({
    data: await file.arrayBuffer(),
    cMapUrl: beside("cmaps/"),
    standardFontDataUrl: beside("standard_fonts/"),
    wasmUrl: beside("wasm/"),
    isEvalSupported: false,
    verbosity: 0,
  });
  task.promise.catch(() => task.destroy());
  return task.promise;
}

/** From two pages, since a book's left and right ones differ. */
async function printOf(pdf: PDFDocumentProxy): Promise<Pdf["print"]> {
  const middle = Math.ceil(pdf.numPages / 2);
  const sizes: number[] = [];
  let margin = 1;
  for (const number of new Set([middle, Math.min(middle + 1, pdf.numPages)])) {
    const page = await pdf.getPage(number);
    const viewport = page.getViewport({ scale: 1 });
    for (const { str, transform } of (await textContentOf(page)).items) {
      const [, , slant, height, left] = Util.transform(viewport.transform, transform);
      for (const _ of str.trim()) sizes.push(Math.hypot(slant, height) / viewport.width);
      if (str.trim()) margin = Math.min(margin, left / viewport.width);
    }
  }
  const size = sizes.sort((a, b) => a - b)[sizes.length >> 1];
  return size ? { size, margin } : undefined;
}

async function draw(pdf: PDFDocumentProxy, number: number, width: number): Promise<DrawnPage> {
  const page = await pdf.getPage(number);
  const viewport = page.getViewport({ scale: width / page.getViewport({ scale: 1 }).width });
  // Twice the screen's pixels at least, so that small print survives a pinch.
  const density = Math.min(
    Math.max(2, devicePixelRatio),
    Math.sqrt(MAX_PIXELS / viewport.width / viewport.height),
  );
  const sharp = viewport.clone({ scale: viewport.scale * density });
  const canvas = Object.assign(document.createElement("canvas"), {
    width: sharp.width,
    height: sharp.height,
  });
  const text = Object.assign(document.createElement("div"), { className: "textLayer" });
  text.style.setProperty("--total-scale-factor", String(viewport.scale));
  const [annotations] = await Promise.all([
    page.getAnnotations(),
    page.render({ canvas, viewport: sharp }).promise,
    textContentOf(page).then((content) => {
      // In the order in which it was indexed, or a hit in Arabic could not be found in it.
      const items = linesOf(content.items).flatMap((line) =>
        line.map((item, at) => ({ ...item, hasEOL: at === line.length - 1 })),
      );
      return new TextLayer({ textContentSource: { ...content, items }, container: text, viewport }).render();
    }),
  ]);
  const links = annotations.map(async ({ url, dest, rect }) => {
    const target = dest && (await pageOf(pdf, dest));
    const [x1, y1, x2, y2] = viewport.convertToViewportRectangle(rect);
    const box = [Math.min(x1, x2), Math.min(y1, y2), Math.abs(x2 - x1), Math.abs(y2 - y1)];
    return {
      href: target ? `#page=${target}` : url,
      box: box.map((length, at) => length / (at % 2 ? viewport.height : viewport.width)),
    };
  });
  return { canvas, text, links: (await Promise.all(links)).filter(({ href }) => href) };
}
