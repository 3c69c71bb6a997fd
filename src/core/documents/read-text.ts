import type { Element } from "domhandler";
import { textContent } from "domutils";
import { type Chunk, chunksOf } from "./chunks.ts";
import type { Document, Format } from "./document.ts";
import { hiddenAmong } from "./html/hidden.ts";
import { parseHtml, titleElementOf } from "./html/html.ts";
import { NOT_TEXT } from "./html/layouts.ts";
import { MAX_HEADING_LENGTH, outline, squeeze } from "./html/outline.ts";
import { elementsOf, selector } from "./html/selectors.ts";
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
export function documentOf(
  { id, text, format = "text", url = "", ...given }: Original,
  texts: SourceText[] = [],
): Document {
  const { sections, ...found } = format === "text" ? readPlain(text, texts) : readMarkup(text, format, texts);
  const title = squeeze(given.title ?? found.title).slice(0, MAX_HEADING_LENGTH);
  // A first heading that does not become the title is still text that must be found.
  if (found.heading && found.heading !== title) {
    const intro = sections[0]?.headings.length === 0 ? sections.shift()!.text : "";
    sections.unshift({ headings: [found.heading], anchor: "", text: intro });
  }
  return { id, url, title, sections };
}

function readPlain(text: string, texts: SourceText[]) {
  texts.push({ text, start: 0, end: text.length });
  const lines = text
    .split(/[\r\n]+/)
    .map(squeeze)
    .filter(Boolean);
  return {
    title: "",
    heading: "",
    sections: [{ headings: [] as string[], anchor: "", text: lines.join("\n") }],
  };
}

/** All that can be seen. Unlike a site's page, a note or a mail has no navigation to be told from its content. */
function readMarkup(text: string, format: Format, texts: SourceText[]) {
  const tree = format === "html" ? parseHtml(text) : parseMarkdown(text);
  const { concealed } = hiddenAmong(elementsOf(tree.children));
  const isUnseen = (element: Element) => isNotText(element) || concealed.has(element);
  const { heading, sections } = outline(tree.children, isUnseen, (node) =>
    texts.push({ text: node.data, start: node.startIndex!, end: node.endIndex! + 1 }),
  );
  return { title: heading || textContent(titleElementOf(tree) ?? []), heading, sections };
}
