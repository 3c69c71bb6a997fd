import { STAGES } from "inkling-search";
import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../shared/text.ts";
import { type Question, type Trace, trace } from "./trace.ts";

/** The trace of the latest question. `version` asks again when the documents have changed. */
export function useTrace(
  question: Omit<Question, "signal">,
  version: unknown,
): { shown?: Trace; problem?: string } {
  const { searcher, query, pipeline, upTo } = question;
  const [state, setState] = useState<{ shown?: Trace; problem?: string }>({});
  useLayoutEffect(() => {
    if (!query.trim()) return setState({});
    const asking = new AbortController();
    const { signal } = asking;
    const earlier = state.shown?.query === query ? state.shown : undefined;
    const follow = async () => {
      for await (const shown of trace({ ...question, signal })) {
        signal.throwIfAborted();
        // A query that is run again has already been paid for.
        for (const stage of STAGES) {
          const cost = shown.costs[stage];
          if (cost)
            shown.costs = {
              ...shown.costs,
              [stage]: { ...cost, bytes: earlier?.costs[stage]?.bytes ?? cost.bytes },
            };
        }
        setState({ shown, problem: shown.latest?.shortfall?.message });
      }
    };
    setState(({ shown }) => ({ shown: shown && { ...shown, isDone: false } }));
    follow().catch((error) => signal.aborted || setState({ problem: messageOf(error) }));
    return () => asking.abort();
  }, [searcher, query, pipeline, upTo, version]);
  return state;
}
