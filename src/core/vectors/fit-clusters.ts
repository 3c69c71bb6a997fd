import type { Bytes } from "../util/bytes.ts";
import { CLUSTER_CHUNKS, encodeCentres, encodeCluster, HEAD_BYTES } from "./clusters.ts";
import { signsOf } from "./codes.ts";
import type { Multiply } from "./fit-projection.ts";
import { HEAD_COMPONENTS } from "./projection.ts";
import { addTo, blocksOf, rowOf, transpose, unit, type Vector } from "./vectors.ts";

const ROUNDS = 10;
const SAMPLES_A_CLUSTER = 100;

/** Spherical k-means over the codes' heads. Returns the blob of the centres, and then one for each cluster. */
export async function fitClusters(heads: Bytes, multiply: Multiply): Promise<Bytes[]> {
  const all = Array.from({ length: heads.length / HEAD_BYTES }, (_, chunk) => chunk);
  const count = Math.ceil(all.length / CLUSTER_CHUNKS);
  const spread = (length: number) =>
    Array.from({ length }, (_, at) => Math.floor((at * all.length) / length));
  const signs = (chunk: number) => signsOf(heads.subarray(chunk * HEAD_BYTES, (chunk + 1) * HEAD_BYTES));
  const matrixOf = (rows: readonly Vector[]) => {
    const values = new Float32Array(rows.length * HEAD_COMPONENTS);
    for (const [at, row] of rows.entries()) values.set(row, at * HEAD_COMPONENTS);
    return { values, columns: HEAD_COMPONENTS };
  };

  /** Puts each chunk with its nearest centre, and moves the centres there. An empty cluster is dropped. */
  const group = async (chunks: number[], centres: readonly Vector[]) => {
    const groups = centres.map(() => ({ members: [] as number[], sum: new Float32Array(HEAD_COMPONENTS) }));
    const columns = transpose(matrixOf(centres));
    for (const block of blocksOf(chunks)) {
      const rows = block.map(signs);
      const products = await multiply(matrixOf(rows), columns);
      for (const [at, chunk] of block.entries()) {
        const similarities = rowOf(products, at);
        let best = 0;
        for (let next = 1; next < similarities.length; next++)
          if (similarities[next]! > similarities[best]!) best = next;
        groups[best]!.members.push(chunk);
        addTo(groups[best]!.sum, rows[at]!);
      }
    }
    return groups
      .filter(({ members }) => members.length > 0)
      .map(({ members, sum }) => ({ members, centre: unit(sum) }));
  };

  let centres = spread(count).map(signs);
  const samples = spread(Math.min(all.length, count * SAMPLES_A_CLUSTER));
  for (let round = 0; round < ROUNDS; round++)
    centres = (await group(samples, centres)).map(({ centre }) => centre);
  const clusters = await group(all, centres);
  return [
    encodeCentres(clusters.map(({ centre }) => centre)),
    ...clusters.map(({ members }) => encodeCluster(members, heads)),
  ];
}
