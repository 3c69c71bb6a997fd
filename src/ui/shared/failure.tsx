export interface Problem {
  /** In plain words. */
  headline: string;
  /** The error's own message, for whoever wants it. */
  cause: string;
  retry(): void;
}

/** Tells of a failure, if there is one, and offers another try. */
export function Failure({ problem }: { problem?: Problem }) {
  if (!problem) return null;
  return (
    <div class="failure">
      <p class="problem" role="alert">
        {problem.headline}
        {!navigator.onLine && " You are offline."}
      </p>
      <button type="button" onClick={() => problem.retry()}>
        Try again
      </button>
      <details class="faint">
        <summary>Details</summary>
        {problem.cause}
      </details>
    </div>
  );
}
