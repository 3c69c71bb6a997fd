/** Leads from the text of a chunk back to the Markdown, HTML or plain text that it came from. */
import type { Chunk, Origin } from "./chunks.ts";

/** The heading above a chunk. */
export function headingOf({ page, headings }: Chunk): string {
  return headings.at(-1) ?? page.title;
}

export function mappedText(chunk: Chunk): string {
  return `${headingOf(chunk)}\n${chunk.text}`;
}

/** Where a stretch of `mappedText` is in the source. A heading is mapped only in its first chunk. */
export function inSource(
  origin: Origin,
  [from, to]: readonly [number, number],
): [number, number] | undefined {
  const [first, last] = [from, to - 1].map((offset) =>
    origin.find(([at, length]) => offset >= at && offset < at + length),
  );
  if (!first || !last) return undefined;
  const isVerbatim = ([, length, start, end]: Origin[number]) => length === end - start;
  return [
    isVerbatim(first) ? first[2] + from - first[0] : first[2],
    isVerbatim(last) ? last[2] + to - last[0] : last[3],
  ];
}
