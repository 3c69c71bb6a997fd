import type { Chunk } from "../documents/chunks.ts";
import { headingOf, inSource } from "../documents/origin.ts";
import type { RankedPage } from "../ranking/pages.ts";
import { MatchedText, type WordWeights } from "./excerpt.ts";
import { linkTo } from "./links.ts";
import type { Meaning } from "./meaning.ts";
import type { Hit, HitSection, Span } from "./results.ts";
import type { Part } from "./segments.ts";

const EXCERPT_TOKENS = 30;
const DEFAULT_SECTIONS = 3;

/** How hits are to be shown. */
export interface HitOptions {
  weights: WordWeights;
  sections?: number;
  /** The query's words, once their vectors are at hand. */
  meant?: readonly string[];
}

/** Reads what a page needs to be shown. */
export async function readHit(
  part: Part,
  { score, chunks, pin, definition }: RankedPage,
  { weights, sections: maxSections, meant }: HitOptions,
  meaning: Meaning | undefined,
  signal: AbortSignal,
): Promise<Hit> {
  const { segment, firstChunk } = part;
  const numbers = [...new Set([definition ?? [], chunks].flat().map(({ chunk }) => chunk - firstChunk))];
  const isAtHand = (number: number) => segment.textBlobOf(number) === segment.textBlobOf(numbers[0]!);
  const wanted =
    maxSections === undefined ? numbers.filter(isAtHand) : maxSections > 1 ? numbers : numbers.slice(0, 1);
  const texts = await Promise.all(wanted.map((number) => segment.chunk(number)));
  signal.throwIfAborted();
  const match = (text: string) => new MatchedText(text, weights, segment.analyser);

  const sections = new Map<string, HitSection>();
  const matches: Span[] = [];
  const keyOf = ({ anchor, headings }: Chunk) => [anchor, ...headings].join("\n");
  if (definition) sections.set(keyOf(texts[0]!), definingSection(texts[0]!, definition, match));
  for (const chunk of texts) {
    const { headings, text, origin } = chunk;
    const key = keyOf(chunk);
    const isShown = !sections.has(key) && sections.size < (maxSections ?? DEFAULT_SECTIONS);
    if (!isShown && !origin) continue;
    const matched = match(text);
    if (origin) matches.push(...inOriginal(chunk, match(headingOf(chunk)).spans, matched.spans));
    if (!isShown) continue;
    const closest =
      meant && matched.spans.length === 0 ? await meaning?.closestSentence?.(part, chunk, meant) : undefined;
    sections.set(key, {
      title: headingOf(chunk),
      headings,
      url: linkTo(chunk),
      ...matched.excerpt(EXCERPT_TOKENS, closest),
    });
  }
  const [best, ...others] = sections.values();
  const { page, origin } = texts[0]!;
  const hit: Hit = {
    ...page,
    language: segment.info.language,
    excerpt: best!.excerpt,
    marks: best!.marks,
    score,
    ...(pin !== undefined && { pinned: true }),
    sections: [best!, ...others],
  };
  // Only a collection keeps originals. Its metadata can be large, and so is not stored with the text.
  if (!origin) return hit;
  return {
    ...hit,
    matches: matches.sort((a, b) => a[0] - b[0]),
    metadata: (await segment.record(page.id))!.metadata,
  };
}

/** It starts at the line that names what is defined, which is its signature. */
function definingSection(
  chunk: Chunk,
  { at, anchor = chunk.anchor }: NonNullable<RankedPage["definition"]>,
  match: (text: string) => MatchedText,
): HitSection {
  const headings = at === "title" ? [] : chunk.headings;
  return {
    title: headingOf({ ...chunk, headings }),
    headings,
    url: linkTo({ ...chunk, anchor }),
    ...match(chunk.text).excerpt(EXCERPT_TOKENS, typeof at === "number" ? at : 0),
  };
}

function inOriginal(chunk: Chunk, inHeading: readonly Span[], inText: readonly Span[]): Span[] {
  const shift = headingOf(chunk).length + 1;
  return [...inHeading, ...inText.map(([start, end]): Span => [start + shift, end + shift])]
    .map((span) => inSource(chunk.origin!, span))
    .filter((span) => span !== undefined);
}
