import type { Hit } from "inkling-search";
import { useRef, useState } from "preact/hooks";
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
        <Answer
          name="Inkling"
          hits={trace?.lists.reranked ?? trace?.lists.fused}
          ms={ms}
          isDone={trace?.isDone}
        />
        <Answer name="Classic" {...trace?.classic} isDone={trace?.isDone} />
      </div>
    </section>
  );
}

function Answer({
  name,
  hits,
  ms = 0,
  isDone,
}: {
  name: string;
  hits?: Hit[];
  ms?: number;
  isDone?: boolean;
}) {
  return (
    <div>
      <h3>
        {name} <span class="faint">{hits ? milliseconds(ms) : isDone ? "failed" : "…"}</span>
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
  const prompt = useRef<HTMLPreElement>(null);
  const [copy, setCopy] = useState<{ text: string; label: string }>();
  const copyText = async (text: string) => {
    try {
      await navigator.clipboard.writeText(text);
      setCopy({ text, label: "Copied" });
    } catch {
      // A plain-HTTP page has no clipboard, and a browser may refuse it.
      getSelection()!.selectAllChildren(prompt.current!);
      setCopy({ text, label: document.execCommand("copy") ? "Copied" : "Selected for you to copy" });
    }
  };
  return (
    <section class="card" aria-labelledby="context-title">
      <div class="card-head">
        <h2 id="context-title">What a prompt would get</h2>
        <button type="button" disabled={!context?.text} onClick={() => copyText(context!.text)}>
          <span aria-live="polite">{copy && copy.text === context?.text ? copy.label : "Copy"}</span>
        </button>
      </div>
      <p class="faint">
        <code>context()</code> picks passages, with their sources, to fit a budget
        {context ? `: here ${context.passages.length}, in about ${context.tokens} tokens.` : "."}
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <pre class="prompt" tabIndex={0} ref={prompt}>
        {context?.text}
      </pre>
    </section>
  );
}
