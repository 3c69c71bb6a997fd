/**
 * On a large site the codes' heads are also kept in clusters, so that `instant` fetches only those near the query.
 * The centres are word vectors, end to end. A cluster is its size as a little-endian uint32, its chunks' codes, and
 * the gaps between their numbers as varints.
 */
import { type Bytes, concat, decodeVarints, encodeVarints, gapsOf, withoutGaps } from "../util/bytes.ts";
import { HEAD_COMPONENTS } from "./projection.ts";
import { dot, type Vector } from "./vectors.ts";
import { addWordVector, encodeWordVector, wordVectorBytes } from "./word-vector.ts";

export const HEAD_BYTES = HEAD_COMPONENTS / 8;
/** Large, since a request costs as much time as thousands of codes do. */
export const CLUSTER_CHUNKS = 768;
/** How many clusters a query reads, where there are as many as `at`, and how that grows with their number. */
const PROBES = { count: 10, at: 60, power: 0.25 };

export interface Cluster {
  chunks: ArrayLike<number>;
  codes: Uint8Array;
}

export function encodeCluster(chunks: readonly number[], heads: Bytes): Bytes {
  const codes = chunks.map((chunk) => heads.subarray(chunk * HEAD_BYTES, (chunk + 1) * HEAD_BYTES));
  return concat([
    new Uint8Array(Uint32Array.of(chunks.length).buffer),
    ...codes,
    encodeVarints(gapsOf(chunks)),
  ]);
}

export function decodeCluster(blob: Bytes): Cluster {
  const end = 4 + HEAD_BYTES * new DataView(blob.buffer, blob.byteOffset).getUint32(0, true);
  return { codes: blob.subarray(4, end), chunks: withoutGaps(decodeVarints(blob.subarray(end))) };
}

export function encodeCentres(centres: readonly Vector[]): Bytes {
  return concat(centres.map((centre) => encodeWordVector(centre, 1)));
}

export function decodeCentres(blob: Bytes): Vector[] {
  const size = wordVectorBytes(HEAD_COMPONENTS);
  return Array.from({ length: blob.length / size }, (_, at) => {
    const centre = new Float32Array(HEAD_COMPONENTS);
    addWordVector(centre, blob, at * size);
    return centre;
  });
}

/** The numbers of the clusters that a query should read. */
export function nearestClusters(centres: readonly Vector[], query: Vector): number[] {
  const similarities = centres.map((centre) => dot(centre, query));
  return [...centres.keys()]
    .sort((a, b) => similarities[b]! - similarities[a]!)
    .slice(0, probesAmong(centres.length));
}

export function probesAmong(clusters: number): number {
  return Math.round(PROBES.count * (clusters / PROBES.at) ** PROBES.power);
}
