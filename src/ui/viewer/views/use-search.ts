import { useLayoutEffect, useState } from "preact/hooks";
import { viewerSearch } from "../state.ts";
import type { Answer } from "../viewer-search.ts";

/** The last query's rows stay this long, which spares a flicker at every letter. */
const PATIENCE_MS = 1000;

export interface Search {
  answer?: Answer;
  /** Whether the last stage has taken long enough to be worth a word. */
  isSlow: boolean;
  retry(): void;
}

/** Searches, and again whenever the answer could be another. */
export function useSearch(query: string, scope: string | undefined, verbatim: boolean): Search {
  const [answer, show] = useState<Answer>();
  const [isSlow, setSlow] = useState(false);
  const [tries, setTries] = useState(1);
  useLayoutEffect(() => {
    setSlow(false);
    if (!query.trim()) return show(undefined);
    show((earlier) => earlier && { ...earlier, isFinal: false, problem: undefined });
    let isHeard = false;
    const timer = setTimeout(() => {
      setSlow(true);
      if (!isHeard) show({ query, hits: [], stage: "keyword", isFinal: false });
    }, PATIENCE_MS);
    const stop = viewerSearch.search(query, { scope, verbatim }, (next) => {
      isHeard = true;
      show(next);
    });
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [query, scope, verbatim, tries, viewerSearch.version.value]);

  const retry = () => {
    viewerSearch.reset();
    setTries(tries + 1);
  };
  return { answer, isSlow, retry };
}
