import { escapeUTF8 } from "entities/escape";
import type { PDFDocumentProxy, PDFPageProxy } from "pdfjs-dist";
import type { TextContent, TextItem } from "pdfjs-dist/types/src/display/api.js";
import { type Bookmark, nameOf } from "./kinds.ts";
import { textOfItems } from "./pdf-lines.ts";

/** What programs write for a title when the author gives none. */
const NO_TITLE = /^(|untitled.*|about:blank|Microsoft \w+ - .*|\S+\.(docx?|dvi|indd|odt|tex))$/i;

/** A PDF's text as HTML, with a section for each page whose id is `page=<number>`. Closes the PDF. */
export async function readPdf(
  path: string,
  opening: Promise<PDFDocumentProxy>,
): Promise<{ title: string; html: string }> {
  const pdf = await opening.catch((error: Error) => {
    throw new Error(
      error.name === "PasswordException"
        ? "It is protected by a password."
        : `It is not a readable PDF: ${error.message}`,
    );
  });
  try {
    const bookmarks = await bookmarksOf(pdf);
    // The numbers that are printed on the pages, where they differ.
    const labels = await pdf.getPageLabels().catch(() => null);
    const sections: string[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const text = await textOf(pdf, number);
      const chapter = bookmarks.findLast(({ page, depth }) => depth === 0 && page <= number)?.title;
      const place = `p. ${labels?.[number - 1] || number}`;
      const heading = escapeUTF8(chapter ? `${chapter}, ${place}` : place);
      if (text) sections.push(`<h2 id="page=${number}">${heading}</h2><p>${escapeUTF8(text)}</p>`);
    }
    if (sections.length === 0) throw new Error("It has no text. If it is a scan, run it through OCR first.");
    const { Title } = (await pdf.getMetadata()).info as { Title?: string };
    const title = Title && !NO_TITLE.test(Title.trim()) ? Title.trim() : nameOf(path);
    return { title, html: `<h1>${escapeUTF8(title)}</h1>${sections.join("\n")}` };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** The first two levels of the outline, without entries that lead nowhere. */
export async function bookmarksOf(pdf: PDFDocumentProxy): Promise<Bookmark[]> {
  const entries = ((await pdf.getOutline()) ?? []).flatMap((entry) => [
    { ...entry, depth: 0 },
    ...entry.items.map((inner: typeof entry) => ({ ...inner, depth: 1 })),
  ]);
  const bookmarks = await Promise.all(
    entries.map(async ({ title, dest, depth }) => ({ title, depth, page: await pageOf(pdf, dest) })),
  );
  return bookmarks.filter((bookmark): bookmark is Bookmark => bookmark.page !== undefined);
}

export async function pageOf(
  pdf: PDFDocumentProxy,
  destination: string | unknown[] | null,
): Promise<number | undefined> {
  try {
    const [target] = (typeof destination === "string" ? await pdf.getDestination(destination) : destination)!;
    return 1 + (typeof target === "number" ? target : await pdf.getPageIndex(target));
  } catch {
    return undefined;
  }
}

/** As pdf.js's `getTextContent`, which iterates over a stream, as Safari cannot. */
export async function textContentOf(
  page: PDFPageProxy,
): Promise<Omit<TextContent, "items"> & { items: TextItem[] }> {
  const content = { items: [] as TextItem[], styles: {}, lang: null };
  const reader = page.streamTextContent().getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    content.items.push(...part.value.items);
    Object.assign(content.styles, part.value.styles);
    content.lang ??= part.value.lang;
  }
  return content;
}

async function textOf(pdf: PDFDocumentProxy, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  const { items } = await textContentOf(page);
  page.cleanup();
  // Joins a word that a line's end has hyphenated, and drops the dot leaders of a table of contents.
  return textOfItems(items)
    .replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, "")
    .replace(/(?: ?\.){5,}/g, " ")
    .trim();
}
