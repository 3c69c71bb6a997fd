import { hashOf } from "../util/hash.ts";
import type { Document, Section } from "./document.ts";

/** About 200 model tokens on average: enough for one thought, and inside the embedder's window. */
const [SHORTEST, LONGEST] = [650, 1080];
const SHORTEST_LAST = 200;

/** `length` units of a chunk's `mappedText`, from `at`, were the source from `start` to `end`. */
export type Origin = [at: number, length: number, start: number, end: number][];

/** The unit that is scored: a stretch of one section. */
export interface Chunk extends Section {
  page: Pick<Document, "id" | "url" | "title" | "breadcrumbs" | "details" | "metadata">;
  /** Words that find it without being part of it: its page's details, and the text of links to it. */
  anchorText?: string;
  /** What its keyword weights are multiplied by, for the links to its page. */
  linkPrior?: number;
  /** A code for each of its sentences, in base64. See vectors/sentences.ts. */
  sentences?: string;
  /** Where its last heading and its text stand in the original, if that is kept. */
  origin?: Origin;
}

/** Every document gives at least one chunk, so that a bare title can be found. */
export function chunksOf({ id, url, title, breadcrumbs, details, metadata, sections }: Document): Chunk[] {
  const page = { id, url, title, breadcrumbs, details, metadata };
  const chunks = sections.flatMap((section) => partsOf(section).map((part) => ({ ...part, page })));
  return chunks.length > 0 ? chunks : [{ page, headings: [], anchor: "", text: "" }];
}

/** What a model reads: the text, after the headings that say what it is about. */
export function passageOf({ page, headings, text }: Chunk): string {
  return `${[page.title, ...headings].join(" — ")}: ${text}`;
}

/** Each part keeps the weighted stretches that reach into it, and the definitions that start in it. */
function partsOf({ weighted, definitions, unseenText, ...section }: Section): Section[] {
  let [end, passed, defined] = [0, 0, 0];
  return cut(section.text).map((text, at) => {
    const part: Section = { ...section, text, ...(at === 0 && unseenText && { unseenText }) };
    const start = weighted || definitions ? section.text.indexOf(text, end) : 0;
    end = start + text.length;
    if (weighted) {
      while ((weighted[passed]?.end ?? Infinity) <= start) passed++;
      let next = passed;
      while ((weighted[next]?.start ?? Infinity) < end) next++;
      part.weighted = weighted.slice(passed, next).map((stretch) => ({
        ...stretch,
        start: Math.max(0, stretch.start - start),
        end: stretch.end - start,
      }));
    }
    for (
      let next = definitions?.[defined];
      next && !(Number(next.at) > end);
      next = definitions![++defined]
    ) {
      part.definitions ??= [];
      part.definitions.push(
        typeof next.at === "number" ? { ...next, at: Math.max(0, next.at - start) } : next,
      );
    }
    return part;
  });
}

/**
 * Cuts at the ends of sentences where there are any. The place is chosen by the text around it rather than by
 * counting, so that after an edit the cuts soon fall where they did before and those chunks keep their vectors.
 */
function cut(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > LONGEST) {
    const end = start + breakIn(text.slice(start, Math.min(start + LONGEST, text.length - SHORTEST_LAST)));
    pieces.push(text.slice(start, end).trim());
    start = end;
  }
  return [...pieces, text.slice(start).trim()];
}

/** From the best kind of break to the worst; the last keeps surrogate pairs whole. */
const BREAKS = [/[.!?。！？]\n/g, /[.!?]\s|[。！？\n]/g, /\s/g, /[^\ud800-\udbff]/g];

function breakIn(text: string): number {
  const hashAt = (end: number) => hashOf(text.slice(end - 16, end));
  for (const pattern of BREAKS) {
    const ends = Array.from(
      text.slice(SHORTEST).matchAll(pattern),
      (match) => SHORTEST + match.index + match[0].length,
    );
    if (ends.length > 0) return ends.reduce((best, end) => (hashAt(end) >= hashAt(best) ? end : best));
  }
  return text.length;
}
