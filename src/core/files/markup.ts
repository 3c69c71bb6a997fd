/** Files that a person will read, as articles: for the viewer at build time, and for dropped files in a browser. */
import { escapeUTF8 } from "entities/escape";
import { renderMarkdown } from "../documents/markdown/render.ts";
import { type Article, type ArticleOptions, articleOf } from "./article.ts";
import { decodeText } from "./decode.ts";
import { kindOf, nameOf } from "./kinds.ts";

/** Reads an HTML, Markdown or text file as an article. Only HTML can have a frame. */
export function readMarkup(path: string, bytes: Uint8Array, options: ArticleOptions = {}): Article {
  const kind = kindOf(path);
  const text = decodeText(bytes, { isHtml: kind === "html" }).replace(/\r\n?/g, "\n");
  if (text.includes("\0"))
    throw new Error("It is not text. If it is UTF-16, save it as UTF-8, or with a byte order mark.");
  if (kind === "text")
    return { title: nameOf(path), html: `<pre class="plain">\n${escapeUTF8(text)}</pre>`, references: [] };
  const { html, title } = kind === "markdown" ? renderMarkdown(text) : { html: text, title: "" };
  const article = articleOf(html, { ...options, hasFrame: options.hasFrame && kind === "html" });
  return { ...article, title: title || article.title || nameOf(path) };
}
