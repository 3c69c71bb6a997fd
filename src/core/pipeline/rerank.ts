import { passageOf } from "../documents/chunks.ts";
import { check } from "../errors.ts";
import { confidence, type List, leadingChunks, rankByLogits, withUnjudged } from "../ranking/fusion.ts";
import { bestChunkScore, pageScore } from "../ranking/pages.ts";
import type { QueryState, StageResult } from "./state.ts";

/** A reranker does as well on this much of a chunk as on all of it, in a third of the time. */
const WINDOW_TOKENS = 32;

/** The reranker's order of the leading chunks' pages, unless there is none that it can read. */
export async function rerankedList(
  { sources, settings, query, weights }: QueryState,
  before: StageResult,
): Promise<List | undefined> {
  const { reranker, rerankDepth, signal } = settings;
  const isReadable = ({ chunk }: { chunk: number }) => !!reranker || (sources.canRerank?.(chunk) ?? true);
  const candidates = leadingChunks(before.lists, rerankDepth).filter(isReadable);
  const window = settings.rerankPassages === "windows" ? WINDOW_TOKENS : undefined;
  const [chunks] = await Promise.all([
    sources.engine.passages(
      candidates.map(({ chunk }) => chunk),
      weights,
      window,
    ),
    !reranker && sources.prepare("rerank", candidates.length > 0),
  ]);
  if (chunks.length === 0) return undefined;
  const passages = chunks.map(passageOf);
  const logits = Array.from(
    await (reranker?.score(query.text, passages, { signal }) ?? sources.rerank(query.text, passages)),
  );
  check(
    "The reranker's answer",
    logits,
    logits.length === passages.length && logits.every(Number.isFinite),
    "a number for each passage",
  );

  const replaces = settings.rerankOrder === "replace";
  const leading = before.pages(rerankDepth);
  const ranking = withUnjudged(
    rankByLogits(candidates, logits, replaces ? bestChunkScore : pageScore),
    leading,
    leading.map(({ chunks }) => isReadable(chunks[0]!)),
  );
  // By default a third list, not a new order: alone, the logits rank documentation worse than the first two do.
  const weight =
    before.lists.reduce((sum, list) => sum + list.weight, 0) *
    (reranker || replaces ? 1 : confidence(logits));
  return { name: "rerank", ranking, weight };
}
