import { codeOf, InklingError } from "../../core/errors.ts";
import type { Supervisor } from "../../core/rpc/supervisor.ts";
import { toInt8 } from "../../core/vectors/vectors.ts";
import type { CollectionModels } from "./collection-models.ts";
import type { Events } from "./events.ts";
import type { PriorityGate } from "./priority-gate.ts";
import type { Snapshot } from "./storage/reader.ts";
import type { Writer } from "./storage/writer.ts";

/** Gives a collection's chunks their vectors. What is left to do is in storage, so any tab can take it up. */
export class Embedding {
  /** A tab claims the collection for its model once. Otherwise two versions of an app would take turns for ever. */
  private hasClaimed = false;

  constructor(
    private readonly models: CollectionModels,
    private readonly writer: Supervisor<Writer>,
    private readonly snapshot: () => Promise<Snapshot>,
    private readonly queries: PriorityGate,
    private readonly events: Events,
  ) {}

  /** Resolves once nothing is left. */
  async run(): Promise<void> {
    const { counts, embedder } = await this.snapshot();
    if (counts.chunks === 0) return;
    const id = await this.models.embedderId();
    const isOwn = embedder?.id === id;
    if (!isOwn && this.hasClaimed) throw modelChanged();
    this.hasClaimed = isOwn;
    if (isOwn && counts.unembedded === 0) return;
    // Old vectors are dropped only for a model that works.
    await this.models.loadEmbedder();
    if (!isOwn && embedder) await this.models.embedQuery("test");
    if (!isOwn) await this.writer.call((api) => api.setEmbedder(id));
    this.hasClaimed = true;
    await this.embedAll(id).finally(() => this.models.closeBulkPool());
  }

  private async embedAll(id: string): Promise<void> {
    // Those whose chunk was moved by a merge or a put while the model read it. They turn up again.
    const unsaved = new Map<string, Int8Array>();
    // One passage that the embedder refuses must not hold up the rest.
    const refused = new Map<string, unknown>();
    let [skipped, backlog] = [0, (await this.snapshot()).counts.unembedded];
    const embed = async (passages: string[]) => {
      const vectors = await this.models.embedPassages(passages, backlog, this.queries);
      for (const [at, passage] of passages.entries()) unsaved.set(passage, toInt8(vectors[at]!));
    };
    for (;;) {
      const limit = this.models.batchSize + skipped;
      const waiting = await this.writer.call((api) => api.waiting(limit));
      if (waiting.embedder !== id) throw modelChanged();
      const fresh = [...new Set(waiting.chunks.map(({ passage }) => passage))].filter(
        (passage) => !unsaved.has(passage) && !refused.has(passage),
      );
      if (fresh.length > 0) {
        await embed(fresh).catch(async (error) => {
          // These failures are the machine's, and no other passage would fare better.
          if (!["unexpected", "model-wrong"].includes(codeOf(error))) throw error;
          for (const passage of fresh) await embed([passage]).catch((error) => refused.set(passage, error));
          if (fresh.length > 1 && fresh.every((passage) => refused.has(passage))) throw error;
        });
      }
      const chunks = waiting.chunks.filter(({ passage }) => unsaved.has(passage));
      skipped = waiting.chunks.length - chunks.length;
      if (chunks.length === 0 && waiting.chunks.length < limit) {
        if (skipped > 0) throw refused.get(waiting.chunks[0]!.passage);
        return;
      }

      const embedded = chunks.map((chunk) => ({ ...chunk, vector: unsaved.get(chunk.passage)! }));
      const { saved, counts } = await this.writer.call((api) => api.saveVectors(id, embedded));
      for (const [at, { passage }] of chunks.entries()) if (saved[at]) unsaved.delete(passage);
      backlog = counts.unembedded;
      this.events.share("progress", { embedded: counts.chunks - backlog, total: counts.chunks });
    }
  }
}

function modelChanged(): InklingError {
  return new InklingError(
    "model-changed",
    "Another tab has moved this collection to another model. Reload to follow it.",
  );
}
