import { type Site, STAGES, type Stage } from "inkling-search";
import prettyBytes from "pretty-bytes";
import type { Trace } from "./trace.ts";
import type { ModelsState } from "./use-models.ts";

const METHODS: Record<Stage, string> = {
  keyword: "BM25",
  instant: "word vectors",
  model: "embedder",
  rerank: "cross-encoder",
};
const DEVICES = { wasm: "WASM", webgpu: "WebGPU" };

export function milliseconds(ms: number): string {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

interface Props {
  site: Site;
  trace?: Trace;
  models: ModelsState;
  /** Why there is no such stage, if there is none. */
  lacks(stage: Stage): string | undefined;
}

/** What each stage cost for this query, and where it ran. */
export function Stages({ site, trace, models, lacks }: Props) {
  return (
    <ol class="stages" aria-label="Stages">
      {STAGES.map((stage) => {
        const cost = trace?.costs[stage];
        const size = models.sizes[stage];
        const device = stage === "model" || stage === "rerank" ? site.devices[stage] : undefined;
        const bytes = size
          ? `${prettyBytes(size)} once`
          : cost?.bytes !== undefined && `${prettyBytes(cost.bytes)} fetched`;
        const facts = [bytes, device ? DEVICES[device] : cost && "JavaScript"].filter(Boolean);
        return (
          <li key={stage} aria-label={stage} class={cost ? "reached" : ""}>
            <span>
              <code>{stage}</code> <span class="faint">{METHODS[stage]}</span>
            </span>
            <b>{cost ? milliseconds(cost.ms) : "–"}</b>
            <span class="facts faint">{lacks(stage) ?? facts.join(" · ")}</span>
            {models.loading?.stage === stage && (
              <progress
                aria-label={`Loading the ${METHODS[stage]}`}
                value={models.loading.loadedBytes}
                max={size}
              />
            )}
          </li>
        );
      })}
    </ol>
  );
}
