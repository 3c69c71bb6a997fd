import { languageKey } from "../analysis/language-tags.ts";
import type { EngineCalls } from "../engine/engine.ts";
import { remoteEngine } from "../engine/remote-engine.ts";
import { STAGES, type Stage } from "../engine/results.ts";
import { check, InklingError } from "../errors.ts";
import type { Device, IndexInfo } from "../format/manifest.ts";
import { embedWith, type Models } from "../inference/models.ts";
import type { ModelStage } from "../inference/options.ts";
import type { Settings } from "../pipeline/options.ts";
import type { Sources } from "../pipeline/state.ts";
import type { Vector } from "../vectors/vectors.ts";
import type { Build } from "./build.ts";
import type { Chosen } from "./site-engines.ts";

/** A head and a tail. */
const CODE_BYTES = 48;

/** The indexes of these languages. By default, those of the page being read, with the others to fall back on. */
export function select(
  build: Build,
  { languages, signal }: Pick<Settings, "languages" | "signal">,
): Selection {
  const among = (wanted: readonly (string | undefined)[]) =>
    build.indexes.flatMap(({ language }, at) => (wanted.includes(language) ? at : []));
  const all = among(build.languages);
  if (languages === "all") return new Selection(build, all, signal);
  if (languages) {
    const chosen = among(languages.map(languageKey));
    check("languages", languages, chosen.length > 0, `a list with one of ${build.languages.join(", ")}`);
    return new Selection(build, chosen, signal);
  }
  const own = among([build.reading.language]);
  if (own.length === 0 || own.length === all.length) return new Selection(build, all, signal);
  const narrow = new Selection(build, own, signal);
  narrow.wider = new Selection(build, all, signal, narrow);
  return narrow;
}

/** The indexes of a build that one query searches. */
export class Selection implements Sources {
  readonly hasInstant = true;
  readonly engine: EngineCalls;
  readonly languages: string[] | undefined;
  readonly stages: Stage[];
  readonly models: Models[];
  wider: Selection | undefined;
  private readonly indexes: IndexInfo[];

  /** One that stands in for a `narrower` one loads no models but that one's, since nobody has agreed to more. */
  constructor(
    readonly build: Build,
    chosen: Chosen,
    private readonly signal?: AbortSignal,
    private readonly narrower?: Selection,
  ) {
    this.engine = remoteEngine(build.bundle.engines, chosen, signal);
    this.indexes = chosen.map((at) => build.indexes[at]!);
    const languages = [...new Set(this.indexes.map(({ language }) => language))];
    this.languages = build.languages.length > 1 ? languages : undefined;
    this.models = [...new Set(this.indexes.map((index) => build.modelsOf(index)))];
    this.stages = STAGES.slice(0, !this.indexes.some(({ meaning }) => meaning) ? 1 : this.reranking ? 4 : 3);
  }

  get devices(): Record<ModelStage, Device | undefined> {
    const deviceOf = (stage: ModelStage) => {
      const devices = this.having(stage).map(({ devices }) => devices[stage]);
      return devices.every(Boolean) ? devices[0] : undefined;
    };
    return { model: deviceOf("model"), rerank: deviceOf("rerank") };
  }

  get refusal(): Sources["refusal"] {
    if (!this.having("model").some((models) => this.narrower?.models.includes(models) === false))
      return undefined;
    const message = 'The other languages need another model. Search with languages: "all" to load it.';
    return { stage: "model", code: "not-built", message };
  }

  get isEmbedderLoaded(): boolean {
    return !!this.devices.model;
  }

  /** The codes that `model` fetches whole, where they are so many that `instant` does not. */
  get codeBytes(): number {
    const large = this.indexes.flatMap(({ segments }) => segments).filter(({ vectors }) => vectors?.clusters);
    return large.reduce((sum, { chunkCount }) => sum + CODE_BYTES * chunkCount, 0);
  }

  async prepare(stage: Exclude<Stage, "keyword">, needsModel: boolean): Promise<void> {
    if (!this.stages.includes(stage)) {
      throw new InklingError(
        "not-built",
        `This site was indexed ${this.stages.length > 1 ? "without a reranker" : "for keywords only"}.`,
      );
    }
    if (!needsModel || stage === "instant") return;
    await Promise.all(this.having(stage).map((models) => models.pool(stage).load()));
  }

  async embed(query: string): Promise<(Vector | undefined)[]> {
    const { embedder } = this.build;
    if (embedder) return embedWith(embedder, [query], "query");
    const vectors = new Map(this.having("model").map((models) => [models, models.embed(query, this.signal)]));
    return Promise.all(this.indexes.map((index) => vectors.get(this.build.modelsOf(index))));
  }

  rerank(query: string, passages: string[]): Promise<number[]> {
    return this.reranking!.rerank(query, passages, this.signal);
  }

  unrelated(): number | undefined {
    const all = this.having("model").flatMap(({ infos }) => infos.model!.unrelated ?? []);
    return all.length > 0 ? Math.min(...all) : undefined;
  }

  canRerank(chunk: number): boolean {
    let end = 0;
    const index = this.indexes.find(({ segments }) => {
      for (const { chunkCount } of segments) end += chunkCount;
      return chunk < end;
    });
    return index?.reranker?.id === this.reranking?.infos.rerank?.id;
  }

  private get reranking(): Models | undefined {
    return this.models.find(({ infos }) => infos.rerank);
  }

  private having(stage: ModelStage): Models[] {
    return this.models.filter((models) =>
      stage === "rerank" ? models === this.reranking : models.infos.model,
    );
  }
}
