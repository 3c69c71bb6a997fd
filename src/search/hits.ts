import type { Chunk } from "../documents/chunks.ts";
import { headingOf, inSource } from "../documents/origin.ts";
import type { RankedPage } from "../ranking/pages.ts";
import { MatchedText, type WordWeights } from "./excerpt.ts";
import { linkTo } from "./links.ts";
import type { Hit, HitSection, Span } from "./results.ts";
import type { Part } from "./segments.ts";

const EXCERPT_TOKENS = 30;
const DEFAULT_SECTIONS = 3;

/** Reads what a page needs to be shown. Addresses are as they were stored. */
export async function readHit(
  { segment, firstChunk }: Part,
  { score, chunks }: RankedPage,
  weights: WordWeights,
  maxSections: number | undefined,
): Promise<Hit> {
  const numbers = chunks.map(({ chunk }) => chunk - firstChunk);
  const isAtHand = (number: number) => segment.textBlobOf(number) === segment.textBlobOf(numbers[0]!);
  const wanted =
    maxSections === undefined ? numbers.filter(isAtHand) : maxSections > 1 ? numbers : numbers.slice(0, 1);
  const texts = await Promise.all(wanted.map((number) => segment.chunk(number)));
  const match = (text: string) => new MatchedText(text, weights, segment.analyser);

  const sections = new Map<string, HitSection>();
  const matches: Span[] = [];
  for (const chunk of texts) {
    const { headings, anchor, text, origin } = chunk;
    const key = [anchor, ...headings].join("\n");
    const isShown = !sections.has(key) && sections.size < (maxSections ?? DEFAULT_SECTIONS);
    if (!isShown && !origin) continue;
    const matched = match(text);
    if (origin) matches.push(...inOriginal(chunk, match(headingOf(chunk)).spans, matched.spans));
    if (isShown)
      sections.set(key, {
        title: headingOf(chunk),
        headings,
        url: linkTo(chunk),
        ...matched.excerpt(EXCERPT_TOKENS),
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
    sections: [best!, ...others],
  };
  // Only a collection keeps originals and metadata.
  if (!origin) return hit;
  return {
    ...hit,
    matches: matches.sort((a, b) => a[0] - b[0]),
    metadata: (await segment.record(page.id))!.metadata,
  };
}

function inOriginal(chunk: Chunk, inHeading: readonly Span[], inText: readonly Span[]): Span[] {
  const shift = headingOf(chunk).length + 1;
  return [...inHeading, ...inText.map(([start, end]): Span => [start + shift, end + shift])]
    .map((span) => inSource(chunk.origin!, span))
    .filter((span) => span !== undefined);
}
