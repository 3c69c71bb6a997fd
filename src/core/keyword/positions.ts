/**
 * Where a term stands in its chunks, counted in plain words. For each chunk there is a number for each occurrence and
 * then a 0. The number is 2 × (1 + the distance from the occurrence before), plus 1 if a length follows, as for `dry-run`.
 */
export interface Positions {
  chunks: ArrayLike<number>;
  positions: ArrayLike<number>;
}

/** For an occurrence that starts `distance` words after the one before it. */
export function positionNumber(distance: number, length: number): number {
  return 2 * (distance + 1) + Number(length !== 1);
}

/** Reads a term's positions, a chunk at a time and only forwards. */
class Cursor {
  /** The first `count` hold the chunk's occurrences. */
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  count = 0;
  private next = 0;
  private at = 0;

  constructor(private readonly term: Positions) {}

  /** Whether the term is in this chunk. */
  moveTo(chunk: number): boolean {
    const { chunks, positions } = this.term;
    for (; this.next < chunks.length && chunks[this.next]! < chunk; this.next++) while (positions[this.at++]);
    if (chunks[this.next] !== chunk) return false;
    this.count = 0;
    for (let at = this.at, start = 0; positions[at]; at++) {
      const number = positions[at]!;
      start += (number >> 1) - 1;
      this.starts[this.count] = start;
      this.ends[this.count++] = start + (number & 1 ? positions[++at]! : 1);
    }
    return true;
  }
}

function eachShared(terms: readonly Positions[], visit: (chunk: number, cursors: Cursor[]) => void): void {
  const cursors = terms.map((term) => new Cursor(term));
  const { chunks } = terms.reduce((a, b) => (b.chunks.length < a.chunks.length ? b : a));
  for (let at = 0; at < chunks.length; at++)
    if (cursors.every((cursor) => cursor.moveTo(chunks[at]!))) visit(chunks[at]!, cursors);
}

/** The chunks in which these terms follow one another. */
export function chunksWithPhrase(terms: readonly Positions[]): number[] {
  const found: number[] = [];
  eachShared(terms, (chunk, [first, ...others]) => {
    let reached = first!.ends.slice(0, first!.count);
    for (const { starts, ends, count } of others)
      reached = ends.filter((_, at) => at < count && reached.includes(starts[at]!));
    if (reached.length > 0) found.push(chunk);
  });
  return found;
}

/** Words further apart than this have nothing to do with each other. */
const REACH = 8;

/** Adds `weight` to the chunks in which `second` follows `first` at once, and less the further apart they are. */
export function addProximity(
  scores: Float32Array,
  first: Positions,
  second: Positions,
  weight: number,
): void {
  eachShared([first, second], (chunk, [a, b]) => {
    let gap = REACH;
    for (let i = 0; i < a!.count; i++) {
      for (let j = 0; j < b!.count; j++) {
        const between = Math.max(b!.starts[j]! - a!.ends[i]!, a!.starts[i]! - b!.ends[j]! + 1);
        if (between >= 0 && between < gap) gap = between;
      }
    }
    if (gap < REACH) scores[chunk]! += weight / (1 + gap);
  });
}
