/** A chunk carries a short code for each of its sentences, so that a match by meaning can show the closest one. */
import { concat } from "../util/bytes.ts";
import { addCodeScores, codeTable, signBits } from "./codes.ts";
import type { Vector } from "./vectors.ts";

/** Enough to tell a few sentences apart, where the leading components are the principal ones. */
export const SENTENCE_BITS = 64;
/** A shorter sentence is joined to the next. */
const MIN_SENTENCE_LENGTH = 50;

function sentenceStarts(text: string): number[] {
  const starts = [0];
  for (const { 0: end, index } of text.matchAll(/[.!?]\s|[。！？\n]/g)) {
    const next = index + end.length;
    if (next - starts.at(-1)! >= MIN_SENTENCE_LENGTH && next < text.length) starts.push(next);
  }
  return starts;
}

/** In base64, or nothing if there is no choice of sentences. */
export function sentenceCodes(text: string, vectorOf: (sentence: string) => Vector): string | undefined {
  const starts = sentenceStarts(text);
  if (starts.length === 1) return undefined;
  const codes = concat(starts.map((start, at) => signBits(vectorOf(text.slice(start, starts[at + 1])))));
  return btoa(String.fromCharCode(...codes));
}

/** Where the sentence starts that is closest to the query. */
export function closestSentence(text: string, encoded: string, query: Vector): number {
  const starts = sentenceStarts(text);
  const codes = Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0));
  const scores = new Float32Array(starts.length);
  addCodeScores(scores, codes, codeTable(query.subarray(0, (8 * codes.length) / starts.length)));
  return starts[scores.indexOf(Math.max(...scores))]!;
}
