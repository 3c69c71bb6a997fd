import type { Chunk } from "../documents/chunks.ts";
import { inSource, mappedText } from "../documents/origin.ts";
import type { RankedPage } from "../ranking/pages.ts";
import type { Analyser } from "../words/analyser.ts";
import { excerptOf, spansOf, type WordWeights } from "./excerpt.ts";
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

  const sections = new Map<string, HitSection>();
  for (const chunk of texts) {
    const { page, headings, anchor, text } = chunk;
    const key = [anchor, ...headings].join("\n");
    if (sections.has(key) || sections.size === (maxSections ?? DEFAULT_SECTIONS)) continue;
    const excerpt = excerptOf(text, weights, EXCERPT_TOKENS, segment.analyser);
    sections.set(key, { title: headings.at(-1) ?? page.title, headings, url: linkTo(chunk), ...excerpt });
  }
  const [best, ...others] = sections.values();
  const { page, origin } = texts[0]!;
  const hit: Hit = {
    ...page,
    excerpt: best!.excerpt,
    marks: best!.marks,
    score,
    sections: [best!, ...others],
  };
  // Only a collection keeps originals and metadata.
  if (!origin) return hit;
  const matches = texts
    .flatMap((chunk) => matchesIn(chunk, weights, segment.analyser))
    .sort((a, b) => a[0] - b[0]);
  return { ...hit, matches, metadata: (await segment.record(page.id))!.metadata };
}

function matchesIn(chunk: Chunk, weights: WordWeights, analyser: Analyser): Span[] {
  return spansOf(mappedText(chunk), weights, analyser)
    .map((span) => inSource(chunk.origin!, span))
    .filter((span) => span !== undefined);
}
