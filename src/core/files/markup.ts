/** Files that a person will read, as articles: for the viewer at build time, and for dropped files in a browser. */
import { escapeUTF8 } from "entities/escape";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { type Article, articleOf } from "./article.ts";
import { decodeText } from "./decode.ts";
import { kindOf, nameOf } from "./kinds.ts";

/** YAML between `---`, or TOML between `+++`. */
const FRONT_MATTER =
  /^(---|\+\+\+)[ \t]*\n(?:(?:[ \t]*(?:#[^\n]*)?\n)*[\w"'][^\n:=]*[:=][\s\S]*?\n)?\1[ \t]*(?:\n|$)/;

/** Reads an HTML, Markdown or text file as an article. */
export function readMarkup(path: string, bytes: Uint8Array): Article {
  const kind = kindOf(path);
  const text = decodeText(bytes, { isHtml: kind === "html" }).replace(/\r\n?/g, "\n");
  if (text.includes("\0"))
    throw new Error("It is not text. If it is UTF-16, save it as UTF-8, or with a byte order mark.");
  const article =
    kind === "text"
      ? { title: "", html: `<pre class="plain">\n${escapeUTF8(text)}</pre>`, references: [] }
      : articleOf(kind === "markdown" ? fromMarkdown(text) : text);
  return { ...article, title: article.title || nameOf(path) };
}

function fromMarkdown(text: string): string {
  const [matter = ""] = FRONT_MATTER.exec(text) ?? [];
  const title = /^title[ \t]*[:=](.*)/m
    .exec(matter)?.[1]
    ?.trim()
    .replace(/^(["'])(.*)\1$/, "$2");
  const html = render(text.slice(matter.length));
  const heading = title && !html.includes("<h1") ? `<h1>${escapeUTF8(title)}</h1>` : "";
  return `<main>${heading}${html}</main>`;
}

function render(markdown: string): string {
  try {
    return new Marked(gfmHeadingId()).parse(markdown, { async: false });
  } catch (error) {
    // Firefox has its own error for a full stack.
    const isOverflow = ["RangeError", "InternalError"].includes((error as Error).name);
    throw isOverflow ? new Error("Its Markdown nests too deep.") : error;
  }
}
