import type { Document, Section } from "./document.ts";

/** About 200 model tokens: enough for one thought, and inside the embedder's window. */
const CHUNK_LENGTH = 900;

/** The unit that is scored: a stretch of one section. */
export interface Chunk extends Section {
  page: Pick<Document, "id" | "url" | "title">;
}

/** Every document gives at least one chunk, so that a bare title can be found. */
export function chunksOf({ id, url, title, sections }: Document): Chunk[] {
  const page = { id, url, title };
  const chunks = sections.flatMap((section) => cut(section.text).map((text) => ({ ...section, text, page })));
  return chunks.length > 0 ? chunks : [{ page, headings: [], anchor: "", text: "" }];
}

/** What a model reads: the text, after the headings that say what it is about. */
export function passageOf({ page, headings, text }: Chunk): string {
  return `${[page.title, ...headings].join(" — ")}: ${text}`;
}

/** Cuts text into even lengths, at the ends of sentences where there are any. */
function cut(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > CHUNK_LENGTH * 1.2) {
    const left = text.length - start;
    const end =
      start + breakNear(text.slice(start, start + CHUNK_LENGTH * 1.2), left / Math.ceil(left / CHUNK_LENGTH));
    pieces.push(text.slice(start, end).trim());
    start = end;
  }
  return [...pieces, text.slice(start).trim()];
}

/** From the best kind of break to the worst; the last keeps surrogate pairs whole. */
const BREAKS = [/[.!?]\s|[。！？]|\n/g, /\s/g, /[^\ud800-\udbff]/g];

function breakNear(text: string, target: number): number {
  const distance = (at: number) => Math.abs(at - target);
  for (const pattern of BREAKS) {
    const ends = Array.from(text.matchAll(pattern), (match) => match.index + match[0].length);
    const [nearest] = ends.sort((a, b) => distance(a) - distance(b));
    if (nearest !== undefined && distance(nearest) < target / 2) return nearest;
  }
  return text.length;
}
