import type { Clause } from "../keyword/clauses.ts";
import { addProximity } from "../keyword/positions.ts";
import { addScores, idf, type Postings } from "../keyword/postings.ts";
import type { Query } from "../keyword/query.ts";
import { byScore, type RankedPage, type Ranking, rankPages } from "../ranking/pages.ts";
import type { WordWeights } from "./excerpt.ts";
import { initialScores, needsAll, type Scope } from "./scope.ts";
import { type Segments, stretchOf } from "./segments.ts";

/** An identifier on more pages than this is the site's everyday language. */
const RARE_IDENTIFIER_PAGES = 8;
/** What two of a query's words gain by standing together, as a share of the lighter one's weight. */
const PROXIMITY_SHARE = 0.3;
/** What a page gains for each of the query's words that it has anywhere, as a share of that word's weight. */
const BREADTH_SHARE = 0.5;
/** Pages further down than this only count among the matches. */
const MAX_DESCRIBED = 1000;

export type KeywordQuery = Pick<Query, "clauses"> & Partial<Pick<Query, "sequence" | "names">>;

interface TermClause extends Clause {
  /** For each part. */
  lists: Postings[];
  docFreq: number;
}

/** The keyword list, and what each word weighs with its idf. */
export async function byKeyword(
  segments: Segments,
  { clauses, sequence = [], names = [] }: KeywordQuery,
  scope: Scope,
): Promise<{ ranking: Ranking; weights: WordWeights }> {
  const [initial, starts, terms, positioned] = await Promise.all([
    initialScores(segments, scope),
    segments.pageStarts(),
    Promise.all(clauses.map((clause) => withPostings(segments, clause, needsAll(scope)))),
    segments.each(({ segment }) => Promise.all(sequence.map((word) => segment.term(word)))),
  ]);
  const byWord = new Map(terms.map((term) => [term.word, term]));
  const add = (scores: Float32Array, chosen: TermClause[]) => {
    for (const { lists, weight, kind } of chosen) {
      for (const [at, part] of segments.parts.entries())
        addScores(stretchOf(scores, part), lists[at]!, weight, kind === "filler");
    }
    return scores;
  };

  const exactPages = new Set<number>();
  for (const term of terms.filter(({ kind, docFreq }) => kind === "exact" && docFreq > 0)) {
    const asTyped = byWord.get(term.form!);
    const strictest = asTyped?.docFreq ? asTyped : term;
    const pages = rankPages(add(initial.slice(), [strictest]), starts, RARE_IDENTIFIER_PAGES + 1);
    if (pages.length <= RARE_IDENTIFIER_PAGES) for (const { page } of pages) exactPages.add(page);
  }

  const scores = add(
    initial,
    terms.toSorted((a, b) => Number(a.kind === "filler") - Number(b.kind === "filler")),
  );
  for (const [at, part] of segments.parts.entries()) {
    for (let next = 1; next < sequence.length; next++) {
      const [first, second] = [positioned[at]![next - 1]!, positioned[at]![next]!];
      const weight = Math.min(
        ...sequence.slice(next - 1, next + 1).map((word) => byWord.get(word)?.weight ?? 0),
      );
      if (first.positions.length > 0 && second.positions.length > 0)
        addProximity(stretchOf(scores, part), first, second, PROXIMITY_SHARE * weight);
    }
  }

  const holds = ({ lists }: TermClause, from: number, to: number) => {
    const part = segments.partOf(from);
    const { chunks } = lists[segments.parts.indexOf(part)]!;
    return hasBetween(chunks, from - part.firstChunk, to - part.firstChunk);
  };
  const ranking = rankPages(scores, starts, scope.depth);
  for (const page of exactPages) {
    const entry = ranking.find((entry) => entry.page === page);
    if (entry) entry.exact = true;
    else ranking.push({ ...rankPages(scores, starts.subarray(page, page + 2), 1)[0]!, page, exact: true });
  }
  const asked = terms.filter(({ isAsked }) => isAsked);
  const total = asked.reduce((sum, { weight }) => sum + weight, 0);
  const named = names.flatMap((name) => byWord.get(name) ?? []);
  const describe = (entry: RankedPage) => {
    const onPage = (term: TermClause) => holds(term, starts[entry.page]!, starts[entry.page + 1]!);
    const { chunk } = entry.chunks[0]!;
    const weightOf = (has: (term: TermClause) => boolean) =>
      asked.reduce((sum, term) => sum + (has(term) ? term.weight : 0), 0);
    const held = weightOf((term) => holds(term, chunk, chunk + 1));
    entry.coverage = total ? held / total : 1;
    entry.evidence = held / Math.log(segments.chunkCount + 1);
    entry.score += BREADTH_SHARE * weightOf(onPage);
    if (named.length > 0 && named.every(onPage)) entry.named = true;
  };
  ranking.slice(0, Math.min(scope.depth, MAX_DESCRIBED) + exactPages.size).forEach(describe);
  ranking.sort(byScore);
  return { ranking, weights: new Map(terms.map(({ word, weight, docFreq }) => [word, docFreq && weight])) };
}

async function withPostings(segments: Segments, clause: Clause, areAll: boolean): Promise<TermClause> {
  const lists = await segments.each(({ segment }) =>
    segment.postings(clause.word, areAll && clause.kind !== "filler"),
  );
  const docFreq = lists.reduce((sum, { docFreq }) => sum + docFreq, 0);
  const weight = clause.weight * idf(Math.max(1, docFreq), segments.chunkCount);
  return { ...clause, lists, docFreq, weight };
}

/** Whether an ascending list has a number from `from` up to, but not including, `to`. */
function hasBetween(numbers: ArrayLike<number>, from: number, to: number): boolean {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle]! < from) low = middle + 1;
    else high = middle;
  }
  return numbers[low]! < to;
}
