import type { Chunk } from "../documents/chunks.ts";
import { InklingError } from "../errors.ts";
import { addScores, idf } from "../keyword/postings.ts";
import { type Clause, type Lexicon, type Query, readQuery } from "../keyword/query.ts";
import type { Vector } from "../meaning/vectors.ts";
import { bestChunkScore, type Ranking, rankPages } from "../ranking/pages.ts";
import type { Analyser } from "../words/analyser.ts";
import { MatchedText, type WordWeights } from "./excerpt.ts";
import { countFacets, type Facets, type Filter, type Sort, sortBy } from "./filter.ts";
import { readHit } from "./hits.ts";
import type { Meaning } from "./meaning.ts";
import type { Hit } from "./results.ts";
import { type Segments, stretchOf } from "./segments.ts";

/** An identifier on more pages than this is the site's everyday language. */
const RARE_IDENTIFIER_PAGES = 8;
/** Meaning is asked for this many pages' worth of chunks for each page, since its first choice is rough. */
const SURPLUS = 3;
/** How many of a page's own words stand for it when its likes are sought. */
const TELLING_WORDS = 12;

/** Which pages a list may hold, and how many. */
export interface Scope {
  depth: number;
  filter?: Filter;
}

export interface KeywordAnswer {
  query: Query;
  weights: WordWeights;
  ranking: Ranking;
}

/** Answers one index's questions. In a browser it lives in a worker. */
export class Engine {
  constructor(
    private readonly segments: Segments,
    private readonly analyser: Analyser,
    private readonly meaning: Meaning | undefined,
    private readonly isRealWord: Lexicon["isRealWord"],
  ) {}

  async byKeyword(typed: string, scope: Scope): Promise<KeywordAnswer> {
    const [query] = await Promise.all([
      readQuery(typed, this.analyser, this.lexicon),
      this.segments.pageStarts(),
    ]);
    return { query, ...(await this.byClauses(query.clauses, scope)) };
  }

  /** The pages nearest to these words, and to the model's vector for them if it is given. */
  byMeaning(words: readonly string[], embedding: Vector | undefined, scope: Scope): Promise<Ranking> {
    return this.nearest(scope, (scores, wanted) =>
      this.meaning?.addScores(scores, { words, embedding }, wanted),
    );
  }

  /** Fetches what `byMeaning` is about to need. */
  async loadMeaning(typed: string, withModel: boolean): Promise<void> {
    await this.meaning?.load(this.wordsOf(typed), withModel);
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
  async byIds(entries: readonly { id: string; score: number }[], { depth, filter }: Scope): Promise<Ranking> {
    const [blank, starts] = await Promise.all([
      this.segments.blankScores(filter),
      this.segments.pageStarts(),
    ]);
    const pages = new Map<number, number>();
    for (const [at, found] of (
      await Promise.all(entries.map(({ id }) => this.segments.find(id)))
    ).entries()) {
      const page = found && found.part.firstPage + found.record.page;
      if (page !== undefined && blank[starts[page]!] === 0 && !pages.has(page))
        pages.set(page, entries[at]!.score);
    }
    return Array.from(pages, ([page, score]) => ({
      page,
      score,
      chunks: [{ chunk: starts[page]!, score }],
    })).slice(0, depth);
  }

  /** The other pages that share this one's telling words, and those that lie near it. */
  async like(id: string, { depth, filter }: Scope): Promise<Record<"keyword" | "meaning", Ranking>> {
    const found = await this.segments.find(id);
    if (!found)
      throw new InklingError("bad-input", `There is no document with the id ${JSON.stringify(id)}.`);
    const { part, record } = found;
    const { first, chunks } = await part.segment.page(record.page);
    const counts = new Map<string, number>();
    for (const word of chunks.flatMap(({ page, text }) => this.wordsOf(`${page.title}\n${text}`))) {
      // Length stands in for rarity, which would cost a download a word.
      if (word.length > 1 && !this.analyser.isStopWord(word))
        counts.set(word, (counts.get(word) ?? 0) + Math.min(word.length, 8));
    }
    const telling = [...counts].sort((a, b) => b[1] - a[1]).slice(0, TELLING_WORDS);
    const scope = { depth: depth + 1, filter };
    const [{ ranking }, near] = await Promise.all([
      this.byClauses(
        telling.map(([word]) => ({ word, weight: 1, kind: "plain" })),
        scope,
      ),
      this.nearest(scope, (scores, wanted) =>
        this.meaning?.addLikeness(
          scores,
          part,
          chunks.map((_, at) => first + at),
          wanted,
        ),
      ),
    ]);
    const others = (ranking: Ranking) => ranking.filter(({ page }) => page !== part.firstPage + record.page);
    return { keyword: others(ranking), meaning: others(near) };
  }

  /** Sorts and counts all that matches: the `leading` pages, and every page that has a word of the query. */
  async survey(
    leading: Ranking,
    clauses: readonly Clause[],
    { depth, filter, sort, facets = [] }: Scope & { sort?: Sort; facets?: readonly string[] },
  ): Promise<{ pages: Ranking; facets: Facets }> {
    const [{ ranking }, records] = await Promise.all([
      this.byClauses(clauses, { depth: Infinity, filter }),
      this.segments.records(),
    ]);
    const known = new Set(leading.map(({ page }) => page));
    const all = [
      ...leading,
      ...ranking.filter(({ page }) => !known.has(page)).map((entry) => ({ ...entry, score: 0 })),
    ];
    const metadataOf = ({ page }: { page: number }) => records[page]!.metadata;
    return {
      pages: sort ? sortBy(all, sort, metadataOf).slice(0, depth) : leading,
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

  hits(pages: Ranking, weights: WordWeights, maxSections?: number): Promise<Hit[]> {
    return Promise.all(
      pages.map((page) => readHit(this.segments.partOf(page.chunks[0]!.chunk), page, weights, maxSections)),
    );
  }

  private async byClauses(clauses: readonly Clause[], { depth, filter }: Scope) {
    const [blank, starts, terms] = await Promise.all([
      this.segments.blankScores(filter),
      this.segments.pageStarts(),
      Promise.all(
        clauses.map(async (clause) => {
          const lists = await this.postings(clause.word);
          const holders = lists.reduce((sum, { chunks }) => sum + chunks.length, 0);
          return {
            ...clause,
            lists,
            weight: holders && clause.weight * idf(holders, this.segments.chunkCount),
          };
        }),
      ),
    ]);
    const add = (scores: Float32Array, chosen: typeof terms) => {
      for (const { lists, weight, kind } of chosen) {
        for (const [at, part] of this.segments.parts.entries())
          addScores(stretchOf(scores, part), lists[at]!, weight, kind === "filler");
      }
      return scores;
    };

    const exactPages = new Set<number>();
    for (const term of terms.filter(({ kind, weight }) => kind === "exact" && weight > 0)) {
      const holders = rankPages(add(blank.slice(), [term]), starts, RARE_IDENTIFIER_PAGES + 1);
      if (holders.length <= RARE_IDENTIFIER_PAGES) for (const { page } of holders) exactPages.add(page);
    }
    const scores = add(
      blank,
      terms.toSorted((a, b) => Number(a.kind === "filler") - Number(b.kind === "filler")),
    );
    const ranking = rankPages(scores, starts, depth);
    for (const page of exactPages) {
      const entry = ranking.find((entry) => entry.page === page);
      if (entry) entry.exact = true;
      else ranking.push({ ...rankPages(scores, starts.subarray(page, page + 2), 1)[0]!, page, exact: true });
    }
    return { ranking, weights: new Map(terms.map(({ word, weight }) => [word, weight])) };
  }

  private async nearest(
    { depth, filter }: Scope,
    score: (scores: Float32Array, wanted: number) => unknown,
  ): Promise<Ranking> {
    const scores = await this.segments.blankScores(filter);
    const { chunkCount, pageCount } = this.segments;
    await score(scores, depth * SURPLUS * Math.min(chunkCount / pageCount, 10));
    return rankPages(scores, await this.segments.pageStarts(), depth, bestChunkScore);
  }

  private readonly lexicon: Lexicon = {
    count: async (word) => this.segments.countLiving((await this.postings(word)).map(({ chunks }) => chunks)),
    spellings: async (prefix) => {
      const counts = new Map<string, number>();
      for (const spellings of await this.segments.each(({ segment }) => segment.spellings(prefix))) {
        for (const { word, count } of spellings) counts.set(word, (counts.get(word) ?? 0) + count);
      }
      return Array.from(counts, ([word, count]) => ({ word, count }));
    },
    isRealWord: (word) => this.isRealWord(word),
  };

  private postings(word: string) {
    return this.segments.each(({ segment }) => segment.postings(word));
  }

  private wordsOf(text: string): string[] {
    return this.analyser.tokens(text).flatMap(({ pieces }) => pieces.map(({ word }) => word));
  }
}
