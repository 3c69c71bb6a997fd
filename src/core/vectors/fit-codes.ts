import { type Bytes, concat } from "../util/bytes.ts";
import { signBits } from "./codes.ts";
import { fitClusters } from "./fit-clusters.ts";
import { fitProjection, type Multiply } from "./fit-projection.ts";
import { HEAD_COMPONENTS, type Projection } from "./projection.ts";
import {
  blocksOf,
  centred,
  type Matrix,
  meanOf,
  rowCount,
  rowNumbers,
  rowOf,
  type Vector,
} from "./vectors.ts";

/** Below this, whole int8 vectors are a small download and there is too little to fit a projection to. */
const MIN_CHUNKS_FOR_CODES = 256;
/** Up to this, the heads of all codes are a smaller download than clusters would be worth. */
const MAX_CHUNKS_UNCLUSTERED = 12_000;

/** Without a projection, `head` holds the whole vectors. */
export interface Codes {
  mean: Vector;
  projection?: Projection;
  head: Bytes;
  tail?: Bytes;
  clusters?: Bytes[];
}

/** Makes a site's vectors as small as their number allows. */
export async function fitCodes(vectors: Matrix<Int8Array>, multiply: Multiply): Promise<Codes> {
  const mean = meanOf(vectors);
  if (rowCount(vectors) < MIN_CHUNKS_FOR_CODES) return { mean, head: concat([vectors.values]) };
  const projection = await fitProjection(vectors, mean, multiply);
  const heads: Bytes[] = [];
  const tails: Bytes[] = [];
  for (const rows of blocksOf(rowNumbers(vectors))) {
    const block = await multiply(centred(vectors, rows, mean), projection);
    const bitsOf = (start: number, end?: number) =>
      concat(rows.map((_, row) => signBits(rowOf(block, row).subarray(start, end))));
    heads.push(bitsOf(0, HEAD_COMPONENTS));
    tails.push(bitsOf(HEAD_COMPONENTS));
  }
  const head = concat(heads);
  const isLarge = rowCount(vectors) > MAX_CHUNKS_UNCLUSTERED && projection.columns >= HEAD_COMPONENTS;
  return {
    mean,
    projection,
    head,
    tail: concat(tails),
    clusters: isLarge ? await fitClusters(head, multiply) : undefined,
  };
}
