import { InklingError } from "../errors.ts";

import type { Vector } from "../meaning/vectors.ts";
import { embedWith, type Machine, Models } from "../models/models.ts";
import type { Embedder } from "../search/options.ts";
import type { Sources } from "../search/pipeline.ts";
import { STAGES, type Stage } from "../search/results.ts";
import { type Manifest, siteIndexOf } from "../store/manifest.ts";

/** A bundle with an engine running on it, in a browser's worker or in Node. */
export interface OpenBundle extends Pick<Sources, "engine" | "resolve"> {
  manifest: Manifest;
  /** A part of a model, in the form that passes between workers without being copied. */
  blob(name: string): Promise<Blob>;
  isAlive(): boolean;
  close(): void;
}

/** One build of a site, with its engine and models. A query stays with one, so builds are never mixed. */
export class Build implements Sources {
  readonly hasInstant = true;
  readonly engine: Sources["engine"];
  readonly resolve: Sources["resolve"];
  readonly models: Models;
  readonly stages: Stage[];

  constructor(
    readonly bundle: OpenBundle,
    machine: Machine,
    private readonly embedder: Embedder | undefined,
  ) {
    const { meaning, reranker } = siteIndexOf(bundle.manifest);
    this.engine = bundle.engine;
    this.resolve = bundle.resolve;
    this.models = new Models(
      { model: embedder ? undefined : meaning?.embedder, rerank: reranker },
      bundle.manifest.runtimes,
      bundle.blob,
      machine,
    );
    this.stages = STAGES.slice(0, !meaning ? 1 : !reranker ? 3 : 4);
  }

  async prepare(stage: Exclude<Stage, "keyword">, needsModel: boolean): Promise<void> {
    if (!this.stages.includes(stage)) {
      throw new InklingError(
        "not-built",
        `This site was indexed ${this.stages.length > 1 ? "without a reranker" : "for keywords only"}.`,
      );
    }
    if (needsModel && stage !== "instant" && this.models.infos[stage]) await this.models.pool(stage).load();
  }

  async embed(query: string): Promise<Vector> {
    return this.embedder ? (await embedWith(this.embedder, [query], "query"))[0]! : this.models.embed(query);
  }

  rerank(query: string, passages: string[], signal?: AbortSignal): Promise<number[]> {
    return this.models.rerank(query, passages, signal);
  }

  close(): void {
    this.bundle.close();
    this.models.close();
  }
}
