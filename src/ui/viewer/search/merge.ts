import { type Hit, type Results, STAGES } from "inkling-search";

export type Merged = Pick<Results, "hits" | "stage" | "mendedQuery" | "corrected" | "distant">;

/**
 * Joins the answers of the sets and of the reader's files, each in its own order. Their scores share no scale, and by
 * rank alone a lone file would be second for every query. So they take turns by what can be compared: the reranker's
 * scores, or before those, how much of the query a hit shows.
 */
export function merge(answers: readonly Results[]): Merged {
  const found = answers.filter(({ hits }) => hits.length > 0);
  // One index mends a word that it lacks and the other has, or has only guesses.
  const best =
    [
      found.filter(({ distant, corrected }) => !distant && !corrected),
      found.filter(({ distant }) => !distant),
    ].find((some) => some.length > 0) ?? found;
  // What is far from the whole query may still be the one place that has a word of it.
  const partial = found
    .filter((answer) => !best.includes(answer) && !answer.corrected)
    .map((answer) => ({ ...answer, hits: answer.hits.filter(({ marks }) => marks.length > 0) }));
  const shown = [...best, ...partial].filter(({ hits }) => hits.length > 0);

  const isReranked = shown.every(({ hits }) => hits[0]!.explanation?.lists.rerank);
  const lists = shown.map(({ hits, query, mendedQuery = query }) =>
    hits.map((hit, rank) => ({
      hit,
      rank,
      strength: isReranked
        ? (hit.explanation!.lists.rerank?.score ?? -Number.MAX_VALUE)
        : wordsShown(hit, mendedQuery),
    })),
  );
  const hits: Hit[] = [];
  for (let left = lists; left.length > 0; left = left.filter((list) => list.length > 0)) {
    left.sort(([a], [b]) => b!.strength - a!.strength || a!.rank - b!.rank);
    hits.push(left[0]!.shift()!.hit);
  }
  const { mendedQuery, corrected, distant } = best[0] ?? {};
  const stage = STAGES.findLast((stage) => answers.some((answer) => answer.stage === stage)) ?? "keyword";
  return { hits, stage, mendedQuery, corrected, distant };
}

/** A word counts by its opening, which its other forms share. The shortest are mostly stop words. */
function wordsShown({ title, excerpt, sections }: Hit, query: string): number {
  const text = [title, ...sections[0]!.headings, excerpt].join(" ").toLowerCase();
  const words = query.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return words.filter((word) => text.includes(word.slice(0, Math.max(4, word.length - 3)))).length;
}
