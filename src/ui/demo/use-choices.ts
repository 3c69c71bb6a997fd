import type { PipelineOptions } from "inkling-search";
import { attempt } from "inkling-search/internal";
import { useState } from "preact/hooks";

const KEY = `inkling-demo:${location.pathname}`;

/** All that the visitor has typed and set. */
export interface Choices {
  query: string;
  pipeline: PipelineOptions;
  wantsModels: boolean;
  prefersOwn: boolean;
}

/**
 * Keeps the choices for as long as the tab, and so through Back and reload. Not in the history's entry, since browsers
 * limit how often that may change, and a slider changes it more often.
 */
export function useChoices(defaults: Choices): [Choices, (changes: Partial<Choices>) => void] {
  const [choices, setChoices] = useState<Choices>(() => ({
    ...defaults,
    ...attempt(() => JSON.parse(sessionStorage.getItem(KEY)!)),
  }));
  const choose = (changes: Partial<Choices>) =>
    setChoices((earlier) => {
      const now = { ...earlier, ...changes };
      attempt(() => sessionStorage.setItem(KEY, JSON.stringify(now)));
      return now;
    });
  return [choices, choose];
}
