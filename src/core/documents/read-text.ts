import type { Element, Text } from "domhandler";
import { textContent } from "domutils";
import { type Chunk, chunksOf } from "./chunks.ts";
import type { Document, Format } from "./document.ts";
import { hiddenAmong } from "./html/hidden.ts";
import { titleElementOf } from "./html/html.ts";
import { NOT_TEXT } from "./html/layouts.ts";
import { type Line, linesOf, TERM_LEVEL } from "./html/lines.ts";
import { sectionsOf } from "./html/outline.ts";
import { parseHtml } from "./html/parse.ts";
import { elementsOf, selector } from "./html/selectors.ts";
import { MAX_HEADING_LENGTH, squeeze } from "./html/text.ts";
import { parseMarkdown } from "./markdown/markdown.ts";
import { type SourceText, withOrigins } from "./trace.ts";

export interface Original {
  id: string;
  text: string;
  format?: Format;
  title?: string;
  url?: string;
}

const isNotText = selector(NOT_TEXT);

/** Cuts a document into chunks that know their place in its text. Without a title, it takes the text's own. */
export function tracedChunks(original: Original): Chunk[] {
  const texts: SourceText[] = [];
  return withOrigins(chunksOf(documentOf(original, texts)), original.text, texts);
}

/** `texts` receives each stretch of text with its place in the original. */
export function documentOf(original: Original, texts?: SourceText[]): Document {
  return documentOfLines(original, readLines(original, texts));
}

export function documentOfLines(
  original: Original,
  { title, lines, headlineAt }: ReturnType<typeof readLines>,
): Document {
  // Text is traced to its source in order, so none may be joined across the heading.
  const parts = [lines.slice(0, headlineAt), lines.slice(headlineAt)];
  return { id: original.id, url: original.url ?? "", title, sections: parts.flatMap(sectionsOf) };
}

/**
 * All that can be seen, less a first heading that is the title. Unlike a site's page, a note or a mail has no
 * navigation to be told from its content.
 */
export function readLines(
  { text, format = "text", title: given }: Omit<Original, "id">,
  texts?: SourceText[],
): { title: string; lines: Line[]; headlineAt: number } {
  const tidy = (title: string) => squeeze(given ?? title).slice(0, MAX_HEADING_LENGTH);
  if (format === "text") {
    texts?.push({ text, start: 0, end: text.length });
    const lines = text.split(/[\r\n]+/).map((line) => ({ text: squeeze(line), kind: "", box: 0 }));
    return { title: tidy(""), lines, headlineAt: 0 };
  }
  const tree = format === "html" ? parseHtml(text, { withPlaces: !!texts }) : parseMarkdown(text);
  const concealed = hiddenAmong(elementsOf(tree.children));
  const lines = linesOf(tree.children, {
    isSkipped: (element: Element) => isNotText(element) || concealed.has(element),
    onText: (node: Text) => texts?.push({ text: node.data, start: node.startIndex!, end: node.endIndex! }),
  });
  const at = lines.findIndex(({ level }) => level);
  const headline = lines[at]?.level === 1 ? lines[at] : undefined;
  const title = tidy(headline?.text ?? textContent(titleElementOf(tree) ?? []));
  if (headline?.text === title) lines.splice(at, 1);
  // One that is not the title names only the text before the next heading.
  else if (headline) Object.assign(headline, { level: TERM_LEVEL, anchor: "" });
  return { title, lines, headlineAt: Math.max(0, headline ? at : 0) };
}
