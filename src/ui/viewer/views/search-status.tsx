import { STAGES } from "inkling-search";
import { plural } from "inkling-search/internal";
import { Alert } from "../../shared/alert.tsx";
import { type Answer, LIMIT } from "../viewer-search.ts";

const STAGE_NAMES = {
  keyword: "by words",
  instant: "by words and meaning",
  model: "with the model",
  rerank: "reranked",
};

interface Props {
  answer: Answer | undefined;
  isSlow: boolean;
  onInsist(): void;
  onRetry(): void;
}

/** What is said above the results. */
export function SearchStatus({ answer, isSlow, onInsist, onRetry }: Props) {
  if (!answer) return <p role="status" />;
  const { query, hits, stage, isFinal, mendedQuery, problem } = answer;
  const corrected = answer.corrected && hits.length > 0;
  return (
    <div class="status faint">
      <p role="status">
        {hits.length > 0 && countOf(answer)}
        {hits.length === 0 && !isFinal && !problem && isSlow && "Searching…"}
        {hits.length === 0 && isFinal && !problem && `Nothing found for “${query}”`}
        {corrected && ` for “${mendedQuery}”`}
      </p>
      {hits.length > 0 && (
        <span class="stages">
          {STAGE_NAMES[stage]}
          {STAGES.map((each, at) => (
            <i key={each} class={at <= STAGES.indexOf(stage) ? "reached" : ""} />
          ))}
        </span>
      )}
      {corrected && (
        <button type="button" class="quiet" onClick={onInsist}>
          Search for “{query}” as typed
        </button>
      )}
      {problem && (
        <div class="retry">
          <Alert text={problem} />
          <button type="button" class="quiet" onClick={onRetry}>
            Try again
          </button>
        </div>
      )}
    </div>
  );
}

function countOf({ hits, distant, unembedded, problem }: Answer): string {
  if (problem) return `${plural(hits.length, "result")} so far`;
  // Files without vectors may be close in a way that keywords cannot see.
  if (distant) return unembedded ? "Pages with some of these words" : "Nothing close. The nearest pages";
  return hits.length < LIMIT ? plural(hits.length, "result") : `The best ${hits.length}`;
}
