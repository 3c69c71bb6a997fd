import { messageOf } from "inkling-search/internal";
import { downloads } from "../state.ts";
import { readingPane } from "./arrive.ts";

/** Says why a page or a set cannot be shown, and offers to open it again. */
export function CannotShow({ what, error, onRetry }: { what: string; error: unknown; onRetry(): void }) {
  // Every browser names the module that it could not import, and Chrome will not ask for it again.
  const lacksScript = error instanceof TypeError && /\bmodule\b/.test(error.message);
  const retry = async () => {
    if (lacksScript) return location.reload();
    readingPane().focus({ preventScroll: true });
    await downloads.host.check();
    onRetry();
  };
  return (
    <div class="notice retry">
      <p role="alert">
        This {what} cannot be shown. {lacksScript ? "Part of the viewer did not load." : messageOf(error)}
      </p>
      <button type="button" onClick={retry}>
        Try again
      </button>
    </div>
  );
}
