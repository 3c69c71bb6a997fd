/** Finds the nearest of many int8 vectors: sign bits choose the candidates, and only those are compared in full. */
import { addCodeScores, codeTable } from "./codes.ts";
import { addTo, dot, type Matrix, rowCount, type Vector } from "./vectors.ts";

/** With fewer vectors than this many times the number wanted, choosing candidates saves nothing. */
const WORTH_CHOOSING = 3;
const BINS = 2048;

/** Some vectors, and what a scan needs to know of them. The loops are written out because they are the hot ones. */
export class ScanBlock {
  /** One over each row's length, or 0 for a row that holds no vector. */
  readonly scales: Float32Array;
  /** Of each row's offset from the mean: its signs, what a sign stands for, and its product with the mean. */
  private sketch: { mean: Vector; bits: Uint8Array; sizes: Float32Array; along: Float32Array } | undefined;

  constructor(
    readonly vectors: Matrix<Int8Array>,
    holdsVector: (row: number) => boolean,
  ) {
    const { values, columns } = vectors;
    this.scales = new Float32Array(rowCount(vectors));
    for (let row = 0; row < this.scales.length; row++) {
      let squares = 0;
      for (let at = row * columns, end = at + columns; at < end; at++) squares += values[at]! * values[at]!;
      if (squares > 0 && holdsVector(row)) this.scales[row] = 1 / Math.sqrt(squares);
    }
  }

  cosine(row: number, query: Vector): number {
    const { values, columns } = this.vectors;
    let sum = 0;
    for (let column = 0, at = row * columns; column < columns; column++)
      sum += query[column]! * values[at++]!;
    return sum * this.scales[row]!;
  }

  get mean(): Vector {
    this.sketch ??= this.makeSketch();
    return this.sketch.mean;
  }

  /**
   * Sets each row's rough cosine. Vectors tend to share a large common part, `centre`, which would drown the signs'
   * accuracy, so `table` is that of the query less the centre, and the centre's share comes from the block's mean.
   */
  estimate(estimates: Float32Array, query: Vector, centre: Vector, table: Float32Array): void {
    const { mean } = this;
    const { bits, sizes, along } = this.sketch!;
    const base = dot(query, mean);
    const overlap = dot(centre, mean) / (dot(mean, mean) || 1);
    addCodeScores(estimates, bits, table);
    for (let row = 0; row < estimates.length; row++) {
      estimates[row] = this.scales[row]
        ? base + overlap * along[row]! + estimates[row]! * sizes[row]!
        : -Infinity;
    }
  }

  private makeSketch() {
    const { values, columns } = this.vectors;
    const { scales } = this;
    const count = scales.filter(Boolean).length || 1;
    const mean = new Float32Array(columns);
    for (let row = 0, at = 0; row < scales.length; row++) {
      const scale = scales[row]! / count;
      for (let column = 0; column < columns; column++) mean[column]! += values[at++]! * scale;
    }
    const width = Math.ceil(columns / 8);
    const bits = new Uint8Array(scales.length * width);
    const sizes = new Float32Array(scales.length);
    const along = new Float32Array(scales.length);
    const meanSquare = dot(mean, mean);
    for (let row = 0, at = 0; row < scales.length; row++) {
      const scale = scales[row]!;
      let squares = 0;
      let magnitudes = 0;
      for (let column = 0; column < columns; column++) {
        const offset = values[at++]! * scale - mean[column]!;
        bits[row * width + (column >> 3)]! |= Number(offset > 0) << (column & 7);
        squares += offset * offset;
        magnitudes += Math.abs(offset);
      }
      // This size makes the estimate exact for a query that lies along the offset.
      sizes[row] = magnitudes && squares / magnitudes;
      along[row] = (1 - meanSquare - squares) / 2;
    }
    return { mean, bits, sizes, along };
  }
}

/** Gives about `wanted` of the nearest rows their cosines. A score of minus infinity keeps a row out. */
export function addNearest(
  scores: Float32Array,
  blocks: readonly { block: ScanBlock; first: number }[],
  query: Vector,
  wanted: number,
): void {
  const estimates = new Float32Array(scores.length);
  let floor = -Infinity;
  if (scores.length > WORTH_CHOOSING * wanted) {
    const centre = new Float32Array(query.length);
    for (const { block } of blocks) addTo(centre, block.mean, 1 / blocks.length);
    // As much of the centre as the query has.
    const shared = addTo(
      new Float32Array(query.length),
      centre,
      dot(query, centre) / (dot(centre, centre) || 1),
    );
    const table = codeTable(addTo(query.slice(), shared, -1));
    const counts = new Uint32Array(BINS);
    for (const { block, first } of blocks) {
      const end = first + block.scales.length;
      block.estimate(estimates.subarray(first, end), query, shared, table);
      for (let chunk = first; chunk < end; chunk++) {
        const estimate = estimates[chunk]! + scores[chunk]!;
        if (estimate > 0) counts[Math.min(BINS - 1, (estimate * BINS) | 0)]!++;
      }
    }
    for (let bin = BINS - 1, found = 0; bin >= 0 && floor < 0; bin--) {
      found += counts[bin]!;
      if (found >= wanted) floor = bin / BINS;
    }
  }
  for (const { block, first } of blocks) {
    for (let row = 0; row < block.scales.length; row++) {
      if (scores[first + row] === 0 && estimates[first + row]! >= floor)
        scores[first + row] = block.cosine(row, query);
    }
  }
}
