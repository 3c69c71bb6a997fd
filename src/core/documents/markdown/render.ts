/** Markdown as GitHub shows it, with the place in the source of each stretch of text. */
import Slugger from "github-slugger";
import type { Token } from "markdown-it";
import { badInput } from "../../errors.ts";
import { MAX_NESTING } from "../html/parse.ts";
import { type FrontMatter, frontMatterOf } from "./front-matter.ts";
import { type PlacedToken, parser } from "./parser.ts";
import { LITERAL_BRACKET, withLiteralTags } from "./prose-tags.ts";

/** From `html` on, the output shows the source from `source` on: character for character, if it `isRaw`. */
export interface Place {
  html: number;
  source: number;
  isRaw?: boolean;
}

export interface Rendered extends Pick<FrontMatter, "title"> {
  /** Not sanitised. It opens with the front matter's title. */
  html: string;
  places: Place[];
}

/** More emphasis than this, one inside the other, looks no different. */
const MAX_EMPHASIS_DEPTH = 20;
const ALERT = /^\[!(note|tip|important|warning|caution)\]$/i;
const TASK = /^\[([ x])\] /i;

export function renderMarkdown(markdown: string): Rendered {
  const { end, title } = frontMatterOf(markdown);
  const source = withLiteralTags(markdown.slice(end).replace(/^\ufeff/, ""));
  const tokens = parser.parse(source, {});
  // The parser leaves out what lies deeper.
  if (tokens.some(({ level }) => level >= MAX_NESTING - 1)) throw badInput("Its Markdown nests too deep.");

  const output = new Output(source, markdown.length - source.length);
  const headings = withIds(tokens);
  if (title && title !== headings.find(({ tag }) => tag === "h1")?.text) {
    const field = /^title[ \t]*[:=]/im.exec(markdown);
    output.add(`<h1>${parser.utils.escapeHtml(title)}</h1>`, field ? field.index + field[0].length : 0);
  }
  for (const at of tokens.keys()) output.addBlock(tokens, at);
  return { title, html: output.html, places: output.places };
}

function withIds(tokens: readonly Token[]): { tag: string; text: string }[] {
  const slugger = new Slugger();
  return tokens.flatMap((token, at) => {
    if (token.type !== "heading_open") return [];
    const shown = tokens[at + 1]!.children!.filter(({ type }) => /^(text|code)/.test(type));
    const text = shown
      .map(({ content }) => content)
      .join("")
      .replaceAll(LITERAL_BRACKET, "<")
      .trim();
    token.attrSet("id", slugger.slug(text));
    return { tag: token.tag, text };
  });
}

class Output {
  html = "";
  readonly places: Place[] = [];
  private readonly lineStarts: number[];
  /** The line being read, and how far the source has been accounted for. */
  private line = 0;
  private cursor = 0;

  /** `source` starts at `offset` in the file. */
  constructor(
    private readonly source: string,
    private readonly offset: number,
  ) {
    this.lineStarts = [0, ...Array.from(source.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  }

  add(html: string, source?: number, isRaw?: boolean): void {
    if (source !== undefined) this.places.push({ html: this.html.length, source, isRaw });
    this.html += html.replaceAll(LITERAL_BRACKET, "&lt;");
  }

  addBlock(tokens: Token[], at: number): void {
    const token = tokens[at]!;
    this.line = (token.map?.[0] ?? this.line) + Number(token.type === "fence");
    if (token.type === "inline")
      this.addInline(token, tokens[at - 1]!.tag === "p" ? tokens[at - 2] : undefined);
    else if (token.type === "html_block")
      for (const { text, source } of this.locate(token.content)) this.add(text, source, true);
    else {
      const alert = token.type === "blockquote_open" && alertOf(tokens[at + 2]);
      if (alert) token.attrSet("class", `alert alert-${alert.toLowerCase()}`);
      this.add(render(tokens, at), token.content ? this.locate(token.content)[0]!.source : undefined);
    }
  }

  /** `container` is the token before the paragraph's own. */
  private addInline(inline: Token, container: Token | undefined): void {
    const children: PlacedToken[] = inline.children!;
    const lines = this.locate(inline.content);
    let [line, depth] = [0, 0];
    for (const [at, { type, tag, nesting, content, start = 0 }] of children.entries()) {
      if (/^(em|strong|s)$/.test(tag) && (nesting > 0 ? depth++ : --depth) >= MAX_EMPHASIS_DEPTH) continue;
      while (start >= (lines[line + 1]?.start ?? Infinity)) line++;
      // A bare address is recognised at its colon.
      const lead =
        type === "text" && children[at - 1]?.markup === "linkify" && children[at - 1]!.nesting > 0
          ? content.indexOf(":")
          : 0;
      const source = lines[line]!.source + start - lead - lines[line]!.start;
      const alert = at === 0 && container?.type === "blockquote_open" && alertOf(inline);
      const task = at === 0 && type === "text" && container?.type === "list_item_open" && TASK.exec(content);
      if (alert) this.add(`<strong class="alert-title">${alert}</strong>`, source);
      else if (task) {
        this.add(`<input type="checkbox" disabled${task[1] === " " ? "" : " checked"}>`);
        this.add(parser.utils.escapeHtml(content.slice("[x]".length)), source + "[x]".length);
      } else this.add(render(children, at), content ? source : undefined);
    }
  }

  /** Finds each line of a block's content in the source, where marks of quotes and lists stand before it. */
  private locate(content: string): { text: string; start: number; source: number }[] {
    let start = 0;
    return content.split(/(?<=\n)/).map((text, at) => {
      const from = Math.max(this.cursor, this.lineStarts[this.line + at] ?? 0);
      // A table has taken the backslashes from before its bars.
      const words = text.trim().split("|", 1)[0]!;
      const found = this.source.slice(from, this.lineStarts[this.line + at + 1]).indexOf(words);
      this.cursor = found < 0 ? from : from + found + words.length;
      const source = this.offset + from + (found < 0 ? 0 : found - text.indexOf(words));
      start += text.length;
      return { text, start: start - text.length, source };
    });
  }
}

function alertOf(inline: Token | undefined): string | undefined {
  const [first, next] = inline?.children ?? [];
  return first?.type === "text" && (!next || /break$/.test(next.type))
    ? ALERT.exec(first.content)?.[1]
    : undefined;
}

function render(tokens: Token[], at: number): string {
  const { renderer, options } = parser;
  const rule = renderer.rules[tokens[at]!.type];
  return rule ? rule(tokens, at, options, {}, renderer) : renderer.renderToken(tokens, at, options);
}
