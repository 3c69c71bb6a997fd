/** A segment's vectors are stored in blocks: int8 rows, end to end, filled in as they are embedded. */

export const BLOCK_ROWS = 256;
/** Starts a row that has no vector. `toInt8` never gives it. */
const MISSING = -128;

export function blockCount(chunkCount: number): number {
  return Math.ceil(chunkCount / BLOCK_ROWS);
}

export function blockOf(chunk: number): number {
  return Math.floor(chunk / BLOCK_ROWS);
}

export function rowsIn(block: number, chunkCount: number): number {
  return Math.min(BLOCK_ROWS, chunkCount - block * BLOCK_ROWS);
}

export function emptyBlock(rows: number, dimensions: number): Int8Array<ArrayBuffer> {
  return new Int8Array(rows * dimensions).fill(MISSING);
}

/** The vector of a chunk, from the block that the chunk is in. */
export function vectorIn(
  block: Int8Array | undefined,
  chunk: number,
  dimensions: number,
): Int8Array | undefined {
  const start = (chunk % BLOCK_ROWS) * dimensions;
  return block && block[start] !== MISSING ? block.subarray(start, start + dimensions) : undefined;
}
