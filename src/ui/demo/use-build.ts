import type { Site } from "inkling-search";
import { useEffect, useState } from "preact/hooks";

export interface BuildState {
  /** Rises whenever the site moves to another build. */
  build: number;
  /** Whether `npm start` is still embedding the manual. */
  isPreparing: boolean;
  /** Moves to the build that is deployed now. If the host cannot say, the one in use goes on. */
  refresh(): Promise<void>;
}

/** Follows the site's builds. `awaits` is an address that answers once the next is there. */
export function useBuild(site: Site, awaits?: string): BuildState {
  const [build, setBuild] = useState(0);
  const [isPreparing, setPreparing] = useState(!!awaits && !site.stages.includes("model"));
  const refresh = async () => {
    if (await site.refresh().catch(() => false)) setBuild((build) => build + 1);
  };
  useEffect(() => {
    document.addEventListener("visibilitychange", () => document.hidden || refresh());
    if (isPreparing)
      fetch(awaits!)
        .then(refresh, () => {})
        .then(() => setPreparing(false));
  }, []);
  return { build, isPreparing, refresh };
}
