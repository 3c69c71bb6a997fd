import type { Hit } from "inkling-search";
import { Title } from "./lists.tsx";
import { milliseconds } from "./stages.tsx";
import type { Trace } from "./trace.ts";

/** The answer beside that of the `classic` preset. */
export function Comparison({ trace }: { trace?: Trace }) {
  const ms = Object.values(trace?.costs ?? {}).reduce((sum, cost) => sum + cost.ms, 0);
  return (
    <section class="card" aria-labelledby="classic-title">
      <h2 id="classic-title">Next to the textbook pipeline</h2>
      <p class="faint">
        <code>preset: "classic"</code> weighs both lists alike, with k = 60, and then lets the reranker order
        50 whole chunks.
      </p>
      <div class="versus">
        <Answer name="Inkling" hits={trace?.lists.reranked ?? trace?.lists.fused} ms={ms} />
        <Answer name="Classic" {...trace?.classic} />
      </div>
    </section>
  );
}

function Answer({ name, hits, ms = 0 }: { name: string; hits?: Hit[]; ms?: number }) {
  return (
    <div>
      <h3>
        {name} <span class="faint">{hits ? milliseconds(ms) : "…"}</span>
      </h3>
      <ol aria-label={name}>
        {/* By place: Chromium misnumbers items that have been moved. */}
        {hits?.map((hit, at) => (
          <li key={at} data-id={hit.id}>
            <Title hit={hit} />
          </li>
        ))}
      </ol>
    </div>
  );
}

export function Prompt({ trace }: { trace?: Trace }) {
  const context = trace?.context;
  return (
    <section class="card" aria-labelledby="context-title">
      <h2 id="context-title">What a prompt would get</h2>
      <p class="faint">
        <code>context()</code> picks passages, with their sources, to fit a budget
        {context ? `: here ${context.passages.length}, in about ${context.tokens} tokens.` : "."}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <pre class="prompt" tabIndex={0}>
        {context?.text}
      </pre>
    </section>
  );
}
