export type Vector = Float32Array<ArrayBuffer>;

/** Vectors of one length, end to end. */
export interface Matrix<Values = Vector> {
  values: Values;
  columns: number;
}

export function rowCount({ values, columns }: Matrix<ArrayLike<number>>): number {
  return values.length / columns;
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

/** A copy of length 1, or of zeros if there is no direction to keep. */
export function unit(vector: ArrayLike<number>): Vector {
  return addTo(new Float32Array(vector.length), vector, 1 / (Math.sqrt(dot(vector, vector)) || 1));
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
