/** The engine, which scores an index's segments and cuts excerpts. In a browser it runs in a worker. */
import { wordsOf } from "../analysis/analyser.ts";
import type { Chunk } from "../documents/chunks.ts";
import { badInput, type Problem, problemOf } from "../errors.ts";
import type { Clause } from "../keyword/clauses.ts";
import { type Query, readQuery } from "../keyword/query.ts";
import { type Ranking, rankPages, similarityScore, withoutDuplicates } from "../ranking/pages.ts";
import { byKeyword } from "./by-keyword.ts";
import { deepened, withCuration, withPins } from "./curation.ts";
import { definitionsOf, withDefinitions } from "./definitions.ts";
import { MatchedText, type WordWeights } from "./excerpt.ts";
import { countFacets, type Facets, type Sort, sortBy } from "./filter.ts";
import { type HitOptions, readHit } from "./hits.ts";
import { lexiconOf } from "./lexicon-of.ts";
import type { Meaning, MeaningQuery } from "./meaning.ts";
import type { Hit, Stage } from "./results.ts";
import { initialScores, type Scope } from "./scope.ts";
import type { SearchIndex } from "./search-index.ts";
import type { Segments } from "./segments.ts";

/** Meaning is asked for this many pages' worth of chunks for each page, since its first choice is rough. */
const SURPLUS = 3;
/** How many of a page's own words stand for it when similar pages are sought. */
const DISTINCTIVE_WORDS = 12;

export interface KeywordAnswer {
  query: Query;
  weights: WordWeights;
  ranking: Ranking;
  chunkCount: number;
  /** Why the words were searched as typed. */
  problem?: Problem;
  /** The meaning list of `instant`, if that was to follow and could be had. */
  instant?: Ranking;
}

/** Answers one call about an index. Once `signal` aborts, it stops at its next read or scoring. */
export class Engine {
  private readonly segments: Segments;
  private readonly meaning: Meaning | undefined;

  constructor(
    private readonly index: SearchIndex,
    private readonly signal: AbortSignal,
  ) {
    this.segments = index.segments.until(signal);
    this.meaning = index.meaning;
  }

  /** Reads the query, whose phrases and exclusions then narrow the scope. `ahead` is the stage that is to follow. */
  async byKeyword(
    typed: string,
    { depth, filter }: Scope,
    { verbatim, ahead }: { verbatim?: boolean; ahead?: Stage } = {},
  ): Promise<KeywordAnswer> {
    const { segments } = this;
    if (ahead) this.loadMeaning(typed, ahead === "model").catch(() => {});
    const analyser = this.index.analyserOf(typed);
    const lexicon = lexiconOf(segments, analyser, this.index.isRealWord);
    let problem: Problem | undefined;
    const defined = (text: string) =>
      definitionsOf(segments, text).catch((error) => {
        problem = problemOf(error);
        return undefined;
      });
    const [query, asTyped] = await Promise.all([
      readQuery(typed, analyser, lexicon, verbatim).catch((error) => {
        problem = problemOf(error);
        return readQuery(typed, analyser, lexicon, true);
      }),
      defined(verbatim ? `${typed} ` : typed),
      segments.pageStarts(),
    ]);
    const scope = { depth, filter, phrases: query.phrases, exclusions: query.exclusions };
    const [{ ranking, weights }, instant, definitions] = await Promise.all([
      byKeyword(segments, query, await deepened(segments, scope)),
      ahead === "instant" ? this.byMeaning(query, scope).catch(() => undefined) : undefined,
      asTyped ?? (query.rewritten === undefined ? undefined : defined(query.rewritten)),
    ]);
    const found = definitions ? await withDefinitions(segments, ranking, definitions, scope) : ranking;
    const pinned = await withPins(segments, found, [typed, query.rewritten ?? typed], scope);
    const { chunkCount } = segments;
    return { query, weights, ranking: await withCuration(segments, pinned), chunkCount, problem, instant };
  }

  /** The pages nearest to these words, and to the models' vectors for them if those are given. */
  byMeaning(query: MeaningQuery, scope: Scope): Promise<Ranking> {
    return this.nearest(scope, (scores, wanted) =>
      this.meaning?.addScores(scores, query, wanted, this.signal),
    );
  }

  /** Fetches what `byMeaning` is about to need. */
  async loadMeaning(typed: string, withModel: boolean): Promise<void> {
    await this.meaning?.load(wordsOf(this.index.analysers[0]!.tokens(typed)), withModel);
  }

  async pageIds(): Promise<string[]> {
    const all = await this.segments.each(async ({ segment, deleted }) =>
      (await segment.allRecords()).filter(({ page }) => !deleted.has(page)),
    );
    return all.flat().map(({ id }) => id);
  }

  /** For each chunk, whether `byMeaning` could have found it. */
  haveVectors(chunks: readonly number[]): Promise<boolean[]> {
    return Promise.all(
      chunks.map(async (chunk) => {
        const part = this.segments.partOf(chunk);
        return !!(await this.meaning?.has(part, chunk - part.firstChunk));
      }),
    );
  }

  /** A caller's own list as a ranking, less the pages that are unknown or out of scope. */
  async byIds(entries: readonly { id: string; score: number }[], scope: Scope): Promise<Ranking> {
    const [initial, starts] = await Promise.all([
      initialScores(this.segments, scope),
      this.segments.pageStarts(),
    ]);
    const pages = new Map<number, number>();
    for (const [at, found] of (
      await Promise.all(entries.map(({ id }) => this.segments.find(id)))
    ).entries()) {
      const page = found && found.part.firstPage + found.record.page;
      if (page !== undefined && initial[starts[page]!] === 0 && !pages.has(page))
        pages.set(page, entries[at]!.score);
    }
    const ranking = Array.from(pages, ([page, score]) => ({
      page,
      score,
      chunks: [{ chunk: starts[page]!, score }],
    }));
    return withCuration(this.segments, ranking.slice(0, scope.depth));
  }

  /** The other pages that share this one's distinctive words, and those that lie near it. */
  async like(id: string, { depth, filter }: Scope): Promise<Record<"keyword" | "meaning", Ranking>> {
    const found = await this.segments.find(id);
    if (!found) throw badInput(`There is no document with the id ${JSON.stringify(id)}.`);
    const { part, record } = found;
    const { first, chunks } = await part.segment.page(record.page);
    const counts = new Map<string, number>();
    for (const word of chunks.flatMap(({ page, text }) =>
      wordsOf(part.segment.analyser.tokens(`${page.title}\n${text}`)),
    )) {
      // Length stands in for rarity, which would cost a download a word.
      if (word.length > 1 && !part.segment.analyser.isStopWord(word))
        counts.set(word, (counts.get(word) ?? 0) + Math.min(word.length, 8));
    }
    const distinctive = [...counts].sort((a, b) => b[1] - a[1]).slice(0, DISTINCTIVE_WORDS);
    const scope = { depth: depth + 1, filter };
    const clauses = distinctive.map(([word]): Clause => ({ word, weight: 1, kind: "plain" }));
    const own = chunks.map((_, at) => first + at);
    const [{ ranking }, near] = await Promise.all([
      byKeyword(this.segments, { clauses }, scope),
      this.nearest(scope, (scores, wanted) => this.meaning?.addSimilarity(scores, part, own, wanted)),
    ]);
    const others = (ranking: Ranking) => ranking.filter(({ page }) => page !== part.firstPage + record.page);
    return { keyword: await withCuration(this.segments, others(ranking)), meaning: others(near) };
  }

  /** Sorts and counts all that matches: the `leading` pages, and every page that has a word of the query. */
  async aggregate(
    leading: Ranking,
    clauses: Clause[],
    { sort, facets = [], ...scope }: Scope & { sort?: Sort; facets?: readonly string[] },
  ): Promise<{ pages: Ranking; facets: Facets }> {
    const [{ ranking }, records] = await Promise.all([
      byKeyword(this.segments, { clauses }, { ...scope, depth: Infinity }),
      this.segments.records(),
    ]);
    const known = new Set(leading.map(({ page }) => page));
    const others = ranking.filter(({ page }) => !known.has(page)).map((entry) => ({ ...entry, score: 0 }));
    const all = withoutDuplicates([...leading, ...(await withCuration(this.segments, others))]);
    const metadataOf = ({ page }: { page: number }) => records[page]!.metadata;
    return {
      pages: sort ? sortBy(all, sort, metadataOf).slice(0, scope.depth) : leading,
      facets: countFacets(all.map(metadataOf), facets),
    };
  }

  /** The chunks, each cut down to its `window` tokens that are richest in the query's words, if that is given. */
  passages(numbers: readonly number[], weights: WordWeights, window?: number): Promise<Chunk[]> {
    return Promise.all(
      numbers.map(async (number) => {
        const { segment, firstChunk } = this.segments.partOf(number);
        const { page, headings, anchor, text } = await segment.chunk(number - firstChunk);
        const cut =
          window &&
          new MatchedText(text, weights, segment.analyser).excerpt(window).excerpt.replace(/^… | …$/g, "");
        return { page, headings, anchor, text: cut || text };
      }),
    );
  }

  /** Pages whose text cannot be read are left out, unless that is all of them. */
  async hits(pages: Ranking, options: HitOptions): Promise<{ hits: (Hit | undefined)[]; problem?: Problem }> {
    const errors: unknown[] = [];
    const hits = await Promise.all(
      pages.map((page) =>
        readHit(this.segments.partOf(page.chunks[0]!.chunk), page, options, this.meaning, this.signal).catch(
          (error) => void errors.push(error),
        ),
      ),
    );
    if (errors.length > 0 && !hits.some(Boolean)) throw errors[0];
    return { hits, problem: errors.length > 0 ? problemOf(errors[0]) : undefined };
  }

  private async nearest(
    scope: Scope,
    score: (scores: Float32Array, wanted: number) => unknown,
  ): Promise<Ranking> {
    const { segments } = this;
    const [scores, { depth }] = await Promise.all([
      initialScores(segments, scope),
      deepened(segments, scope),
    ]);
    await score(scores, depth * SURPLUS * Math.min(segments.chunkCount / segments.pageCount, 10));
    return withCuration(segments, rankPages(scores, await segments.pageStarts(), depth, similarityScore));
  }
}

/** What an engine offers across a worker's boundary. */
export type EngineCalls = Pick<Engine, keyof Engine>;
