/**
 * An embedder's token table, which is half of the model and of which a query needs a few rows. It is kept apart from
 * the graph, in parts. A row is a little-endian float32 scale and then an int8 for each component.
 */
import { InklingError } from "../errors.ts";
import { type Bytes, concat } from "../util/bytes.ts";
import { addTo, type Vector } from "../vectors/vectors.ts";

const ROWS_A_PART = 128;

export function partBytes(width: number): number {
  return ROWS_A_PART * (4 + width);
}

export function encodeRows(levels: Int8Array, scales: Vector): Bytes {
  const width = levels.length / scales.length;
  return concat(
    Array.from(scales).flatMap((_, row) => [
      new Uint8Array(scales.buffer, 4 * row, 4),
      levels.subarray(row * width, (row + 1) * width),
    ]),
  );
}

export class TokenRows {
  private readonly parts = new Map<number, Blob | ArrayBuffer>();

  constructor(readonly width: number) {}

  add(parts: ReadonlyMap<number, Blob> = new Map()): void {
    for (const [number, part] of parts) this.parts.set(number, part);
  }

  /** The parts that these tokens need and that have not been added. */
  lacking(ids: readonly number[]): number[] {
    return partsFor(ids).filter((number) => !this.parts.has(number));
  }

  /** The tokens' rows, end to end. */
  async of(ids: readonly number[]): Promise<Vector> {
    const rows = new Float32Array(ids.length * this.width);
    for (const [at, id] of ids.entries()) {
      const number = Math.floor(id / ROWS_A_PART);
      let part = this.parts.get(number);
      if (!part) throw new InklingError("model-failed", `The model has no token ${id}.`);
      if (part instanceof Blob) {
        part = await part.arrayBuffer();
        this.parts.set(number, part);
      }
      const start = (id % ROWS_A_PART) * (4 + this.width);
      const scale = new DataView(part).getFloat32(start, true);
      addTo(rows.subarray(at * this.width), new Int8Array(part, start + 4, this.width), scale);
    }
    return rows;
  }
}

export function partsFor(ids: readonly number[]): number[] {
  return [...new Set(ids.map((id) => Math.floor(id / ROWS_A_PART)))];
}
