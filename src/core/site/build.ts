import type { HostCall } from "../engine/remote-engine.ts";
import type { IndexInfo, Manifest } from "../format/manifest.ts";
import { Models, type Platform } from "../inference/models.ts";
import type { Embedder } from "../pipeline/options.ts";
import { getOrAdd } from "../util/maps.ts";
import { type CurrentPage, currentPageOf, type PageLocation } from "./current-page.ts";
import type { Chosen } from "./site-engines.ts";

/** One or more bundles with engines running on them, in a browser's worker or in Node. */
export interface OpenBundle {
  manifests: Manifest[];
  engines: HostCall<Chosen>;
  /** Whether there is no other build to move to, where that is cheaper to learn than by opening the bundle again. */
  isSettled?(): Promise<boolean>;
  /** Whether another build is saved, and would be opened if the network were gone. */
  hasFallback?: boolean;
  /** The page being read, if there is one. */
  pageLocation?(): PageLocation;
  /** A part of a model, in the form that passes between workers without being copied. */
  blob(name: string): Promise<Blob>;
  fetchedBytes?(): Promise<number>;
  close?(): void;
}

/** One build of a site, with its models. A query stays with one, so builds are never mixed. */
export class Build {
  readonly indexes: IndexInfo[];
  readonly languages: string[];
  private readonly models = new Map<string, Models>();

  constructor(
    readonly bundle: OpenBundle,
    private readonly platform: Platform,
    readonly embedder: Embedder | undefined,
  ) {
    this.indexes = bundle.manifests.flatMap(({ indexes }) => indexes);
    this.languages = [...new Set(this.indexes.map(({ language }) => language))];
  }

  get reading(): CurrentPage {
    return currentPageOf(this.bundle.pageLocation?.(), this.languages, this.bundle.manifests);
  }

  /** Indexes with the same models share them. */
  modelsOf({ meaning, reranker }: IndexInfo): Models {
    const model = this.embedder ? undefined : meaning?.embedder;
    const key = `${model?.id} ${reranker?.id}`;
    return getOrAdd(this.models, key, () => {
      const { runtimes } = this.bundle.manifests.find(({ runtimes }) => runtimes) ?? {};
      return new Models({ model, rerank: reranker }, runtimes, this.bundle.blob, this.platform, "as-needed");
    });
  }

  close(): void {
    this.bundle.close?.();
    for (const index of this.indexes) this.modelsOf(index).close();
  }
}
