import type { Trace } from "./trace.ts";

interface Props {
  trace?: Trace;
  /** What the example that is being searched shows. */
  lesson?: string;
  hasModels: boolean;
  wantsModels: boolean;
  isPreparing: boolean;
}

/** The line above the lists: what was searched for, and how far the answer can be trusted. */
export function Remark({ trace, lesson, hasModels, wantsModels, isPreparing }: Props) {
  const { mendedQuery, corrected, unembedded } = trace?.latest ?? {};
  const lacksVectors =
    hasModels &&
    unembedded &&
    (wantsModels
      ? "Until your files have their vectors, only keywords can find them."
      : "Your files are searched by keyword only. For meaning, switch on “Use the models”.");
  return (
    <p class="lesson" role="status">
      {corrected && `Searched for “${mendedQuery}”. `}
      {lacksVectors || (hasModels && lesson) || verdictOn(trace)}{" "}
      {!hasModels &&
        isPreparing &&
        "Keywords work now. The other stages will appear once the manual is embedded."}
      {!hasModels && !isPreparing && (
        <>
          This copy was built for keywords only. <code>npm start</code> and <code>npm run build:demo</code>{" "}
          make all four stages.
        </>
      )}
    </p>
  );
}

/** Only a model can tell that nothing is close. */
function verdictOn(trace?: Trace): string | undefined {
  if (!trace?.isAnswered || !trace.latest?.distant) return undefined;
  if (!trace.costs.model) return "No page matches these words well, and no model has read the query.";
  return `Nothing here is close to this.${trace.latest.hits.length ? " These are only the nearest pages." : ""}`;
}
