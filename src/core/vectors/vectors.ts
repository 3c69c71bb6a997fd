/** Vector search: the arithmetic here, and beside it the codes, the word table and how they are fitted. */
import { check } from "../errors.ts";
import { slicesOf } from "../util/slices.ts";

export type Vector = Float32Array<ArrayBuffer>;

/** Vectors of one length, end to end. */
export interface Matrix<Values = Vector> {
  values: Values;
  columns: number;
}

/** A caller may bring a vector of another model. `source` says where the right length comes from. */
export function checkDimensions({ length }: Vector, dimensions: number, source: string): void {
  check("The vector's length", length, length === dimensions, `${dimensions}, as ${source}`);
}

export function rowCount({ values, columns }: Matrix<ArrayLike<number>>): number {
  return values.length / columns;
}

export function rowNumbers(matrix: Matrix<ArrayLike<number>>): number[] {
  return Array.from({ length: rowCount(matrix) }, (_, row) => row);
}

export function rowOf<Values extends Vector | Int8Array>(
  { values, columns }: Matrix<Values>,
  row: number,
): Values {
  return values.subarray(row * columns, (row + 1) * columns) as Values;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at]! * b[at]!;
  return sum;
}

/** Adds `scale` times `vector` to the start of `sum`. */
export function addTo(sum: Vector, vector: ArrayLike<number>, scale = 1): Vector {
  for (let at = 0; at < vector.length; at++) sum[at]! += vector[at]! * scale;
  return sum;
}

export function lengthOf(vector: ArrayLike<number>): number {
  return Math.sqrt(dot(vector, vector));
}

/** Adds a vector of the given length in the direction of `vector`, if that has one. */
export function addDirection(sum: Vector, vector: ArrayLike<number>, length = 1): Vector {
  return addTo(sum, vector, length / (lengthOf(vector) || 1));
}

/** A copy of length 1, or of zeros if there is no direction to keep. */
export function unit(vector: ArrayLike<number>): Vector {
  return addDirection(new Float32Array(vector.length), vector);
}

export function largestMagnitude(vector: ArrayLike<number>): number {
  let largest = 0;
  for (let at = 0; at < vector.length; at++) largest = Math.max(largest, Math.abs(vector[at]!));
  return largest;
}

/** Keeps the direction in a byte a component; `unit` restores the length. */
export function toInt8(vector: Vector): Int8Array<ArrayBuffer> {
  const scale = 127 / (largestMagnitude(vector) || 1);
  return new Int8Array(vector.map((value) => Math.round(value * scale)));
}

export function transpose<Values extends Vector | Int8Array>({
  values,
  columns,
}: Matrix<Values>): Matrix<Values> {
  const rows = values.length / columns;
  const turned = values.slice() as Values;
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) turned[column * rows + row] = values[at++]!;
  }
  return { values: turned, columns: rows };
}

/** The mean of the rows as unit vectors. */
export function meanOf(vectors: Matrix<Int8Array>): Vector {
  const mean = new Float32Array(vectors.columns);
  for (const row of rowNumbers(vectors)) addDirection(mean, rowOf(vectors, row), 1 / rowCount(vectors));
  return mean;
}

/** The chosen rows as unit vectors, less the mean. */
export function centred(vectors: Matrix<Int8Array>, rows: readonly number[], mean: Vector): Matrix {
  const chosen = { values: new Float32Array(rows.length * vectors.columns), columns: vectors.columns };
  for (const [at, row] of rows.entries())
    addTo(addDirection(rowOf(chosen, at), rowOf(vectors, row)), mean, -1);
  return chosen;
}

/** How many vectors are held as floats at a time. */
const BLOCK_ROWS = 4096;

export function blocksOf<Item>(items: Item[]): Item[][] {
  return slicesOf(items, BLOCK_ROWS);
}
