import { lazy } from "../async/memoize.ts";
import { type Chunk, passageOf } from "../documents/chunks.ts";
import { addScores, idf } from "../keyword/postings.ts";
import { type Lexicon, type Query, readQuery } from "../keyword/query.ts";
import type { Vector } from "../meaning/vectors.ts";
import { bestChunkScore, type RankedPage, type Ranking, rankPages } from "../ranking/pages.ts";
import type { ReadBlob } from "../store/blobs.ts";
import type { IndexInfo } from "../store/manifest.ts";
import { Analyser } from "../words/analyser.ts";
import { excerptOf, type TermWeights } from "./excerpt.ts";
import { MeaningReader } from "./meaning-reader.ts";
import type { Hit, HitSection } from "./results.ts";
import { Segment } from "./segment.ts";

/** An identifier on more pages than this is the site's everyday language. */
const RARE_IDENTIFIER_PAGES = 8;
const EXCERPT_TOKENS = 30;
/** A reranker does as well on this much of a chunk as on all of it, in a third of the time. */
const WINDOW_TOKENS = 32;
const DEFAULT_SECTIONS = 3;

export interface KeywordAnswer {
  query: Query;
  weights: TermWeights;
  ranking: Ranking;
}

/** Answers one index's questions from its blobs. In a browser it lives in the search worker. */
export class Engine {
  private readonly analyser: Analyser;
  private readonly segments: Segment[] = [];
  private readonly meaning: MeaningReader | undefined;
  private chunkCount = 0;

  constructor(
    index: IndexInfo,
    private readonly read: ReadBlob,
  ) {
    this.analyser = new Analyser(index.language);
    for (const info of index.segments) {
      this.segments.push(new Segment(info, this.chunkCount, read));
      this.chunkCount += info.chunkCount;
    }
    this.meaning = index.meaning && new MeaningReader(index.meaning, this.segments, read);
  }

  /** The `depth` best pages by BM25. */
  async byKeyword(typed: string, depth: number): Promise<KeywordAnswer> {
    const [query, pageStarts] = await Promise.all([
      readQuery(typed, this.analyser, this.lexicon),
      this.pageStarts(),
    ]);
    const terms = await Promise.all(
      Array.from(query.terms, async ([term, weight]) => {
        const [lists, holders] = await Promise.all([this.postings(term), this.lexicon.count(term)]);
        return { term, lists, weight: holders && weight * idf(holders, this.chunkCount) };
      }),
    );
    const scoresOf = (chosen: typeof terms) => {
      const scores = new Float32Array(this.chunkCount);
      for (const { lists, weight } of chosen) {
        for (const [at, segment] of this.segments.entries())
          addScores(segment.partOf(scores), lists[at]!, weight);
      }
      return scores;
    };

    const exactPages = new Set<number>();
    for (const identifier of terms.filter(
      ({ term }) => term === query.title || query.identifiers.includes(term),
    )) {
      const holders = rankPages(scoresOf([identifier]), pageStarts);
      if (holders.length <= RARE_IDENTIFIER_PAGES) for (const { page } of holders) exactPages.add(page);
    }
    const substance = scoresOf(terms.filter(({ term }) => !query.fillers.includes(term)));
    const fillers = scoresOf(terms.filter(({ term }) => query.fillers.includes(term)));
    const ranking = rankPages(
      substance.map((score, chunk) => score && score + fillers[chunk]!),
      pageStarts,
    )
      .filter(({ page }, at) => at < depth || exactPages.has(page))
      .map((entry) => ({ ...entry, exact: exactPages.has(entry.page) }));
    return { query, ranking, weights: new Map(terms.map(({ term, weight }) => [term, weight])) };
  }

  /** The `depth` pages nearest to these terms, and to the model's vector for them if it is given. */
  async byMeaning(terms: readonly string[], embedding: Vector | undefined, depth: number): Promise<Ranking> {
    const scores = new Float32Array(this.chunkCount);
    await this.meaning?.addScores(scores, terms, embedding);
    return rankPages(scores, await this.pageStarts(), bestChunkScore).slice(0, depth);
  }

  /** Fetches what `byMeaning` is about to need. */
  async loadMeaning(typed: string, withModel: boolean): Promise<void> {
    const terms = this.analyser.tokens(typed).flatMap(({ pieces }) => pieces.map(({ term }) => term));
    await this.meaning?.load(terms, withModel);
  }

  /** What a reranker reads of each chunk. */
  windows(chunks: readonly number[], weights: TermWeights): Promise<string[]> {
    return Promise.all(
      chunks.map(async (number) => {
        const chunk = await this.chunk(number);
        const { excerpt } = excerptOf(chunk.text, weights, WINDOW_TOKENS, this.analyser);
        return passageOf({ ...chunk, text: excerpt.replace(/^… | …$/g, "") });
      }),
    );
  }

  /** Addresses are relative to the site's root. */
  hits(pages: Ranking, weights: TermWeights, maxSections?: number): Promise<Hit[]> {
    return Promise.all(pages.map((page) => this.hit(page, weights, maxSections)));
  }

  /** A part of a model, in the form that passes between workers without being copied. */
  async blob(name: string): Promise<Blob> {
    return new Blob([await this.read(name)]);
  }

  private async hit({ score, chunks }: RankedPage, weights: TermWeights, maxSections?: number): Promise<Hit> {
    const segment = this.segmentOf(chunks[0]!.chunk);
    const numbers = chunks.map(({ chunk }) => chunk - segment.base);
    const isAtHand = (number: number) => segment.textBlobOf(number) === segment.textBlobOf(numbers[0]!);
    const wanted =
      maxSections === undefined ? numbers.filter(isAtHand) : maxSections > 1 ? numbers : numbers.slice(0, 1);
    const texts = await Promise.all(wanted.map((number) => segment.chunk(number)));

    const sections = new Map<string, HitSection>();
    for (const { page, headings, anchor, text } of texts) {
      const key = [anchor, ...headings].join("\n");
      if (sections.has(key) || sections.size === (maxSections ?? DEFAULT_SECTIONS)) continue;
      const url = anchor ? `${page.url}#${encodeURIComponent(anchor)}` : page.url;
      const title = headings.at(-1) ?? page.title;
      sections.set(key, { title, headings, url, ...excerptOf(text, weights, EXCERPT_TOKENS, this.analyser) });
    }
    const [best, ...others] = sections.values();
    return {
      ...texts[0]!.page,
      excerpt: best!.excerpt,
      marks: best!.marks,
      score,
      sections: [best!, ...others],
    };
  }

  private readonly pageStarts = lazy(async () => {
    const starts = [0];
    for (const counts of await Promise.all(this.segments.map((segment) => segment.chunksByPage()))) {
      for (const count of counts) starts.push(starts.at(-1)! + count);
    }
    return starts;
  });

  private readonly lexicon: Lexicon = {
    count: async (term) => (await this.postings(term)).reduce((sum, { chunks }) => sum + chunks.length, 0),
    spellings: async (prefix) =>
      (await Promise.all(this.segments.map((segment) => segment.spellings(prefix)))).flat(),
    // The word table also has the model's vocabulary. Keyword search must outlive its failure.
    isRealWord: async (term) => !!(await this.meaning?.words.get(term).catch(() => undefined)),
  };

  private postings(term: string) {
    return Promise.all(this.segments.map((segment) => segment.postings(term)));
  }

  private segmentOf(chunk: number): Segment {
    return this.segments.findLast(({ base }) => base <= chunk)!;
  }

  private chunk(chunk: number): Promise<Chunk> {
    const segment = this.segmentOf(chunk);
    return segment.chunk(chunk - segment.base);
  }
}
