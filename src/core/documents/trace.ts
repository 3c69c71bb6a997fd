import { decodeHTML } from "entities/decode";
import type { Chunk, Origin } from "./chunks.ts";
import { headingOf, mappedText } from "./origin.ts";

/** Text as it was read, and the stretch of the source that held it. */
export interface SourceText {
  text: string;
  start: number;
  end: number;
}

const BLANK = /[\s\u200b]/;
const BLANKS = /[\s\u200b]+/g;
const ENTITY = /&#?\w{1,32};/y;
/** How far past the last chunk the next is looked for. Only headings lie between. */
const REACH = 20_000;

/** Reading changes white space and nothing else, so a chunk is found again by its other characters. */
export function withOrigins(chunks: readonly Chunk[], source: string, texts: readonly SourceText[]): Chunk[] {
  const { characters, starts, ends } = locate(source, texts);
  let cursor = 0;
  return chunks.map((chunk) => {
    const [heading, body] = [headingOf(chunk), chunk.text].map((text) => text.replace(BLANKS, "")) as [
      string,
      string,
    ];
    const ahead = characters.slice(cursor, cursor + REACH);
    const headingAt = heading ? ahead.indexOf(heading) : -1;
    // The text follows its heading directly, unless the heading was shown by an earlier chunk.
    const follows =
      headingAt >= 0 && ahead.startsWith(body, headingAt + heading.length) && !ahead.startsWith(body || "\n");
    const bodyAt = follows ? headingAt + heading.length : ahead.indexOf(body);
    if (bodyAt < 0) return { ...chunk, origin: [] };

    const text = mappedText(chunk);
    const origin: Origin = [];
    cursor += follows ? headingAt : bodyAt;
    for (let at = follows ? 0 : text.length - chunk.text.length; at < text.length; at++) {
      if (BLANK.test(text[at]!)) continue;
      const [start, end] = [starts[cursor]!, ends[cursor++]!];
      const run = origin.at(-1);
      if (run && end - start === 1 && run[1] === run[3] - run[2] && start - at === run[2] - run[0]) {
        [run[1], run[3]] = [at + 1 - run[0], end];
      } else origin.push([at, 1, start, end]);
    }
    return { ...chunk, origin };
  });
}

/** Each character that is not white space, with its place in the source. */
function locate(source: string, texts: readonly SourceText[]) {
  const characters = texts.map(({ text }) => text.replace(BLANKS, "")).join("");
  const [starts, ends] = [new Uint32Array(characters.length), new Uint32Array(characters.length)];
  let count = 0;
  for (const { text, start, end } of texts) {
    let place = start;
    for (let at = 0; at < text.length; ) {
      ENTITY.lastIndex = place;
      const entity = source[place] === "&" ? ENTITY.exec(source)?.[0] : undefined;
      const decoded = entity && !text.startsWith(entity, at) ? decodeHTML(entity) : undefined;
      const isEntity = decoded !== undefined && text.startsWith(decoded, at);
      if (!isEntity && source[place] !== text[at] && place < end) {
        // Either white space was changed, or markup such as a backslash or a quote's ">" was dropped.
        if (BLANK.test(text[at]!)) at++;
        else place++;
        continue;
      }
      const next = Math.min(end, place + (isEntity ? entity!.length : 1));
      for (const stop = at + (isEntity ? decoded.length : 1); at < stop; at++) {
        if (BLANK.test(text[at]!)) continue;
        starts[count] = place;
        ends[count++] = next;
      }
      place = next;
    }
  }
  return { characters, starts, ends };
}
