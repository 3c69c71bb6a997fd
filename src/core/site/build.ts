import { languageKey } from "../analysis/language-tags.ts";
import { check } from "../errors.ts";
import type { IndexInfo, Manifest } from "../format/manifest.ts";
import { type Machine, Models } from "../inference/models.ts";
import type { Embedder, Settings } from "../pipeline/options.ts";
import { type Reading, readingOf, type Whereabouts } from "./current-page.ts";
import { Selection } from "./selection.ts";
import type { SiteEngines } from "./site-engines.ts";

/** One or more bundles with engines running on them, in a browser's worker or in Node. */
export interface OpenBundle extends Pick<SiteEngines, "ask"> {
  manifests: Manifest[];
  /** The page being read, if there is one. */
  whereabouts?(): Whereabouts;
  /** A part of a model, in the form that passes between workers without being copied. */
  blob(name: string): Promise<Blob>;
  fetchedBytes?(): Promise<number>;
  isAlive(): boolean;
  close(): void;
}

/** One build of a site, with its models. A query stays with one, so builds are never mixed. */
export class Build {
  readonly indexes: IndexInfo[];
  readonly languages: string[];
  private readonly models = new Map<string, Models>();

  constructor(
    readonly bundle: OpenBundle,
    private readonly machine: Machine,
    readonly embedder: Embedder | undefined,
  ) {
    this.indexes = bundle.manifests.flatMap(({ indexes }) => indexes);
    this.languages = [...new Set(this.indexes.map(({ language }) => language))];
  }

  get reading(): Reading {
    return readingOf(this.bundle.whereabouts?.(), this.languages, this.bundle.manifests);
  }

  /** The indexes of these languages. By default, those of the page being read, with the others to fall back on. */
  select(languages: Settings["languages"]): Selection {
    const among = (wanted: readonly (string | undefined)[]) =>
      this.indexes.flatMap(({ language }, at) => (wanted.includes(language) ? at : []));
    const all = among(this.languages);
    if (languages === "all") return new Selection(this, all);
    if (languages) {
      const chosen = among(languages.map(languageKey));
      check("languages", languages, chosen.length > 0, `a list with one of ${this.languages.join(", ")}`);
      return new Selection(this, chosen);
    }
    const own = among([this.reading.language]);
    if (own.length === 0 || own.length === all.length) return new Selection(this, all);
    const narrow = new Selection(this, own);
    narrow.wider = new Selection(this, all, narrow);
    return narrow;
  }

  /** Indexes with the same models share them. */
  modelsOf({ meaning, reranker }: IndexInfo): Models {
    const model = this.embedder ? undefined : meaning?.embedder;
    const key = `${model?.id} ${reranker?.id}`;
    if (!this.models.has(key)) {
      const { runtimes } = this.bundle.manifests.find(({ runtimes }) => runtimes) ?? {};
      this.models.set(
        key,
        new Models({ model, rerank: reranker }, runtimes, this.bundle.blob, this.machine, "as-needed"),
      );
    }
    return this.models.get(key)!;
  }

  close(): void {
    this.bundle.close();
    for (const index of this.indexes) this.modelsOf(index).close();
  }
}
