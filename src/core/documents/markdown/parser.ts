/** Lezer's Markdown parser, kept from the inputs on which its time grows with the square of their length. */
import { type LeafBlock, type MarkdownConfig, parser, Strikethrough, Table, TaskList } from "@lezer/markdown";

/** A paragraph with more of these is read in parts, and markup that spans two parts stays text. */
const MARKS_A_PART = 1000;
const MARK = /[[\]*_~`<]/g;
/** A link definition whose title is never closed is read again with each line. */
const MAX_DEFINITION_LENGTH = 2000;
const [SPACE, NEWLINE] = [32, 10];

const definitions = new WeakSet<LeafBlock>();

const bounds: MarkdownConfig = {
  parseInline: [
    {
      name: "Spaces",
      before: "HardBreak",
      parse(context, next, start) {
        if (next !== SPACE) return -1;
        let end = start;
        while (context.char(end) === SPACE) end++;
        return context.char(end) === NEWLINE ? -1 : end;
      },
    },
  ],
  parseBlock: [
    {
      name: "LongDefinition",
      leaf(_, leaf) {
        if (leaf.content.startsWith("[") && leaf.content.includes("]:")) definitions.add(leaf);
        return null;
      },
      endLeaf: (_, __, leaf) => leaf.content.length > MAX_DEFINITION_LENGTH && definitions.has(leaf),
    },
  ],
};

export const markdownParser = parser.configure([Table, TaskList, Strikethrough, bounds]);

const parseInline = markdownParser.parseInline.bind(markdownParser);
markdownParser.parseInline = (text, offset) =>
  partsOf(text).flatMap(([from, to]) => parseInline(text.slice(from, to), offset + from));

/** Cut at the start of a line where there is one. */
function partsOf(text: string): [from: number, to: number][] {
  const parts: [number, number][] = [];
  let [from, count] = [0, 0];
  for (const { index } of text.length > MARKS_A_PART ? text.matchAll(MARK) : []) {
    if (++count <= MARKS_A_PART) continue;
    const to = from + (text.slice(from, index).lastIndexOf("\n") + 1 || index - from);
    parts.push([from, to]);
    [from, count] = [to, 1];
  }
  return [...parts, [from, text.length]];
}
