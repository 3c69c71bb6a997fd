import type { Site, Stage } from "inkling-search";
import { forgetCrashes, messageOf } from "inkling-search/internal";
import { useEffect, useState } from "preact/hooks";
import { lastStage } from "../shared/controller.ts";
import type { Problem } from "../shared/failure.tsx";

export interface ModelsState {
  /** The last stage that can answer without waiting. */
  upTo: Stage;
  /** What each model adds to the download. */
  sizes: Partial<Record<Stage, number>>;
  loading?: { stage: Stage; loadedBytes: number };
  problem?: Problem;
}

/** Loads the models of a site's build in turn, once they are wanted. */
export function useModels(site: Site, build: number, isWanted: boolean): ModelsState {
  const withoutModels = lastStage(site, false);
  const [sizes, setSizes] = useState<ModelsState["sizes"]>({});
  const [state, setState] = useState<Omit<ModelsState, "sizes">>({ upTo: withoutModels });
  const [tries, setTries] = useState(0);
  const retry = () => {
    forgetCrashes();
    setTries((tries) => tries + 1);
  };
  useEffect(() => {
    Promise.all([site.downloadBytes("model"), site.downloadBytes("rerank")]).then(([model, both]) =>
      setSizes({ model, rerank: both - model }),
    );
  }, [build]);

  useEffect(() => {
    setState({ upTo: withoutModels });
    if (!isWanted) return;
    const loading = new AbortController();
    const { signal } = loading;
    const load = async () => {
      let earlierBytes = 0;
      for (const stage of site.stages.slice(2)) {
        const show = (loadedBytes: number) =>
          setState((now) => (now.upTo === stage ? now : { upTo: now.upTo, loading: { stage, loadedBytes } }));
        show(0);
        await site.load(stage, {
          signal,
          onProgress: ({ loadedBytes }) => signal.aborted || show(loadedBytes - earlierBytes),
        });
        earlierBytes = await site.downloadBytes(stage);
        signal.throwIfAborted();
        setState({ upTo: stage });
      }
    };
    load().catch((error) => {
      const problem = { headline: "A model could not be loaded.", cause: messageOf(error), retry };
      if (!signal.aborted) setState(({ upTo }) => ({ upTo, problem }));
    });
    return () => loading.abort();
  }, [build, isWanted, tries]);
  return { ...state, sizes };
}
