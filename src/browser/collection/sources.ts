import { remoteEngine } from "../../core/engine/remote-engine.ts";
import { InklingError } from "../../core/errors.ts";
import type { Sources } from "../../core/pipeline/state.ts";
import type { Supervisor } from "../../core/rpc/supervisor.ts";
import type { CollectionModels } from "./collection-models.ts";
import type { PriorityGate } from "./priority-gate.ts";
import type { ReaderWorker } from "./reader-worker.ts";
import type { Snapshot } from "./storage/reader.ts";

/** One state of a collection, for the pipeline. Background embedding waits for whatever is asked of it. */
export function sourcesOf(
  { version, counts, embedder }: Snapshot,
  reader: Supervisor<ReaderWorker>,
  models: CollectionModels,
  queries: PriorityGate,
  signal?: AbortSignal,
): Sources {
  return {
    version,
    hasInstant: false,
    isEmbedderLoaded: !!models.loaded?.devices.model,
    unembedded: counts.unembedded,
    engine: remoteEngine((run) => queries.track(reader.call(run)), version, signal),
    async prepare(stage, needsModel) {
      if (!needsModel) return;
      if (stage === "rerank") return (await models.bundle()).pool(stage).load();
      await models.loadEmbedder();
      if (embedder && embedder.id !== (await models.embedderId())) {
        throw new InklingError(
          "model-changed",
          "The stored vectors are another model's, so search is by keyword until they are made again.",
        );
      }
    },
    embed: async (query) => [await queries.track(models.embedQuery(query, signal))],
    unrelated: () => models.loaded?.infos.model?.unrelated,
    rerank: async (query, passages) => queries.track((await models.bundle()).rerank(query, passages, signal)),
  };
}
