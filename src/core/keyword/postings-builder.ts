import { positionNumber } from "./positions.ts";
import { type Postings, WEIGHT_UNIT } from "./postings.ts";
import type { Occurrence, ReadChunk } from "./vocabulary.ts";

/** Put between a title, headings and text, so that no phrase spans two. */
const FIELD_GAP = 8;
const ANCHOR_TEXT = 3;
const MAX_STORED = 0xffff;

export interface Weights {
  /** For each field, from a term's count there and the field's length. */
  bm25: ((count: number, length: number) => number)[];
  linkPrior(chunk: number): number;
  /** By term, where the page weighs stretches of this chunk. */
  emphasis(chunk: number): ReadonlyMap<number, number> | undefined;
}

/** All terms' postings and positions, term after term in flat arrays, which is what keeps a large site in memory. */
export class PostingsBuilder {
  private readonly chunks: Uint32Array;
  private readonly weights: Uint16Array;
  private readonly positions: Uint16Array;
  /** By term: where its stretch of those starts, and how far it is filled. */
  private readonly postingStarts: Uint32Array;
  private readonly postingEnds: Uint32Array;
  private readonly positionStarts: Uint32Array;
  private readonly positionEnds: Uint32Array;

  constructor(
    read: readonly ReadChunk[],
    occurrences: readonly Occurrence[],
    termCount: number,
    weights: Weights,
  ) {
    const { postings, positions } = roomFor(read, occurrences, termCount);
    [this.postingStarts, this.positionStarts] = [startsOf(postings), startsOf(positions)];
    [this.postingEnds, this.positionEnds] = [this.postingStarts.slice(), this.positionStarts.slice()];
    this.chunks = new Uint32Array(this.postingStarts[termCount]!);
    this.weights = new Uint16Array(this.chunks.length);
    this.positions = new Uint16Array(this.positionStarts[termCount]!);
    this.fill(read, occurrences, termCount, weights);
  }

  of(term: number): Postings & { positions: Uint16Array } {
    const [start, end] = [this.postingStarts[term], this.postingEnds[term]];
    return {
      docFreq: end! - start!,
      chunks: this.chunks.subarray(start, end),
      weights: this.weights.subarray(start, end),
      positions: this.positions.subarray(this.positionStarts[term], this.positionEnds[term]),
    };
  }

  positionCount(term: number): number {
    return this.positionEnds[term]! - this.positionStarts[term]!;
  }

  private fill(
    read: readonly ReadChunk[],
    occurrences: readonly Occurrence[],
    termCount: number,
    { bm25, linkPrior, emphasis }: Weights,
  ) {
    const { positions, positionEnds } = this;
    // By term, within the chunk at hand.
    const counts = new Uint32Array(termCount);
    const lastPositions = new Uint32Array(termCount);
    const sums = new Float64Array(termCount);
    for (const [chunk, { numbers, ends, title }] of read.entries()) {
      const scale = linkPrior(chunk);
      let position = 0;
      for (let field = 0, start = 0; field < ends.length; start = ends[field++]!, position += FIELD_GAP) {
        const end = ends[field]!;
        for (let at = start; at < end; at++) {
          const { term, length, kind } = occurrences[numbers[at]!]!;
          counts[term]!++;
          if (length === 0 || field === ANCHOR_TEXT) continue;
          const own = kind === "character" ? position - 1 : position;
          positions[positionEnds[term]!++] = positionNumber(
            Math.min(own - lastPositions[term]!, MAX_STORED >> 2),
            length,
          );
          if (length !== 1) positions[positionEnds[term]!++] = length;
          lastPositions[term] = own;
          if (kind === "word") position++;
        }
        for (let at = start; at < end; at++) {
          const { term } = occurrences[numbers[at]!]!;
          if (counts[term]) sums[term]! += scale * bm25[field]!(counts[term]!, end - start);
          counts[term] = 0;
        }
      }
      const stressed = emphasis(chunk);
      for (let at = 0; at < numbers.length; at++) {
        const { term, form } = occurrences[numbers[at]!]!;
        this.post(term, chunk, sums[term]! * (stressed?.get(term) ?? 1));
        if (form >= 0 && at < ends[ANCHOR_TEXT - 1]!) this.post(form, chunk, sums[term]!);
      }
      if (title !== undefined) this.post(title, chunk, 1);
      for (let at = 0; at < numbers.length; at++) {
        const { term } = occurrences[numbers[at]!]!;
        sums[term] = lastPositions[term] = 0;
      }
    }
  }

  /** Only the first call for a term and a chunk counts. */
  private post(term: number, chunk: number, weight: number): void {
    const end = this.postingEnds[term]!;
    if (end > this.postingStarts[term]! && this.chunks[end - 1] === chunk) return;
    this.chunks[end] = chunk;
    this.weights[end] = Math.min(MAX_STORED, Math.max(1, Math.round(weight * WEIGHT_UNIT)));
    this.postingEnds[term]!++;
    this.positions[this.positionEnds[term]!++] = 0;
  }
}

/** By term, the most postings and the most numbers for positions that it can have. */
function roomFor(read: readonly ReadChunk[], occurrences: readonly Occurrence[], termCount: number) {
  const [postings, positions] = [new Uint32Array(termCount), new Uint32Array(termCount)];
  const lastChunks = new Int32Array(termCount).fill(-1);
  const hold = (term: number, chunk: number) => {
    if (lastChunks[term] === chunk) return;
    lastChunks[term] = chunk;
    postings[term]!++;
    positions[term]!++;
  };
  for (const [chunk, { numbers, title }] of read.entries()) {
    for (let at = 0; at < numbers.length; at++) {
      const { term, form, length } = occurrences[numbers[at]!]!;
      hold(term, chunk);
      if (form >= 0) hold(form, chunk);
      positions[term]! += Math.min(length, 2);
    }
    if (title !== undefined) hold(title, chunk);
  }
  return { postings, positions };
}

function startsOf(sizes: Uint32Array): Uint32Array {
  const starts = new Uint32Array(sizes.length + 1);
  for (let at = 0; at < sizes.length; at++) starts[at + 1] = starts[at]! + sizes[at]!;
  return starts;
}
