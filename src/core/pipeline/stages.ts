import type { Stage } from "../engine/results.ts";
import { thresholdsOfModel, thresholdsOfWords } from "../ranking/closeness.ts";
import { replaceOrder, withUnjudged } from "../ranking/fusion.ts";
import { unit, type Vector } from "../vectors/vectors.ts";
import { fused, weighted } from "./fuse.ts";
import { type Settings, usesMeaning } from "./options.ts";
import { rerankedList } from "./rerank.ts";
import type { QueryState, Sources, StageResult } from "./state.ts";

interface StageDefinition {
  applies(settings: Settings, sources: Sources): boolean;
  /** An earlier stage whose list this one makes again, and better. */
  replaces?: Stage;
  /** Whether the query goes on to it after an earlier stage has failed. */
  isIndependent?(settings: Settings): boolean;
  run(state: QueryState, before: StageResult): Promise<StageResult>;
}

export const STAGE_TABLE: Record<Stage, StageDefinition> = {
  keyword: {
    applies: () => true,
    run: async (state) => fused(state, "keyword"),
  },

  instant: {
    applies: (settings, { hasInstant }) => usesMeaning(settings) && hasInstant,
    async run(state) {
      await state.sources.prepare("instant", false);
      const near = state.instant ?? (await byMeaning(state));
      return fused(state, "instant", near, thresholdsOfWords(state.chunkCount));
    },
  },

  model: {
    applies: usesMeaning,
    replaces: "instant",
    async run(state) {
      const { sources, settings, query, text, embeddings } = state;
      const needsModel = !settings.vector && query.tokenCount > 0;
      await Promise.all([
        sources.prepare("model", needsModel),
        needsModel && !embeddings && sources.engine.loadMeaning(text, true).catch(() => {}),
      ]);
      settings.signal?.throwIfAborted();
      if (settings.vector) return fused(state, "model", await byMeaning(state, [unit(settings.vector)]));
      if (!needsModel) return fused(state, "model");
      // Most queries reach the model as they were typed.
      const vectors = await ((query.text === text.trim() && embeddings) || sources.embed(query.text));
      const unrelated = sources.unrelated();
      const thresholds =
        unrelated === undefined ? undefined : thresholdsOfModel(unrelated, sources.hasInstant);
      return fused(state, "model", await byMeaning(state, vectors), thresholds);
    },
  },

  rerank: {
    applies: () => true,
    isIndependent: ({ reranker }) => !!reranker,
    async run(state, before) {
      const list = await rerankedList(state, before);
      if (!list) return { ...before, stage: "rerank" };
      const result = weighted(state, { ...before, stage: "rerank", lists: [...before.lists, list] });
      if (state.settings.rerankOrder === "fuse") return result;
      return { ...result, pages: (limit) => replaceOrder(before.pages(), list.ranking).slice(0, limit) };
    },
  },
};

async function byMeaning(
  { sources, settings, query, scope, ranking }: QueryState,
  embeddings?: (Vector | undefined)[],
) {
  const near = await sources.engine.byMeaning({ words: query.words, embeddings }, scope);
  if (!sources.unembedded || !settings.retrievers.includes("keyword")) return near;
  const haveVectors = await sources.engine.haveVectors(ranking.map(({ chunks }) => chunks[0]!.chunk));
  return withUnjudged(near, ranking, haveVectors);
}
