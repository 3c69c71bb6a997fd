/** A stored weight of this much stands for a BM25 weight of 1. */
export const WEIGHT_UNIT = 28;

/** The chunks that hold a term, ascending, each with its BM25 weight before idf. */
export interface Postings {
  /** The document frequency: how many chunks hold it. Of a very common term, only those in which it weighs most may be listed. */
  docFreq: number;
  chunks: ArrayLike<number>;
  weights: ArrayLike<number>;
}

/** The chunks that are in any of the lists, each with the most that it weighs in one. */
export function unionOf(lists: readonly Postings[]): Postings {
  const full = lists.filter(({ chunks }) => chunks.length > 0);
  if (full.length <= 1) return full[0] ?? { docFreq: 0, chunks: [], weights: [] };
  const weightOf = new Map<number, number>();
  for (const { chunks, weights } of full) {
    for (let at = 0; at < chunks.length; at++)
      weightOf.set(chunks[at]!, Math.max(weights[at]!, weightOf.get(chunks[at]!) ?? 0));
  }
  const chunks = Uint32Array.from(weightOf.keys()).sort();
  const docFreq = Math.max(chunks.length, ...full.map(({ docFreq }) => docFreq));
  return { docFreq, chunks, weights: chunks.map((chunk) => weightOf.get(chunk)!) };
}

/** At most `count` of them: all above some weight, and of those at that weight an even spread. */
export function heaviest({ docFreq, chunks, weights }: Postings, count: number): Postings {
  if (chunks.length <= count) return { docFreq, chunks, weights };
  const ascending = Uint16Array.from(weights).sort();
  const least = ascending[ascending.length - count]!;
  const [first, end] = [ascending.indexOf(least), ascending.lastIndexOf(least) + 1];
  const [tied, room] = [end - first, count - (ascending.length - end)];
  const kept: number[] = [];
  for (let at = 0, met = 0; at < chunks.length; at++)
    if (weights[at]! > least || (weights[at] === least && (met++ * room) % tied < room)) kept.push(at);
  return { docFreq, chunks: kept.map((at) => chunks[at]!), weights: kept.map((at) => weights[at]!) };
}

/** Lunr's idf, but counting chunks where Lunr counts fields. */
export function idf(docFreq: number, chunkCount: number): number {
  return Math.log(1 + (chunkCount - docFreq + 0.5) / (docFreq + 0.5));
}

/** Adds one term's share of BM25 to each chunk's score, or with `onlyMatched` to those that already have one. */
export function addScores(
  scores: Float32Array,
  { chunks, weights }: Postings,
  termWeight: number,
  onlyMatched = false,
): void {
  const scale = termWeight / WEIGHT_UNIT;
  for (let at = 0; at < chunks.length; at++) {
    const chunk = chunks[at]!;
    if (!onlyMatched || scores[chunk]! > 0) scores[chunk]! += weights[at]! * scale;
  }
}
