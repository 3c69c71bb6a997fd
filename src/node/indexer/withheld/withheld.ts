/** Which of a site's files must not be published, in a bundle or a viewer, whatever they hold. */
import type { Config } from "../../../core/config.ts";
import { closuresOf } from "./closed.ts";
import { matcherOf } from "./exclusions.ts";

export interface Withheld {
  /** Why a file is left out, if it is. */
  reasonFor(path: string): string | undefined;
  /** The patterns of `exclude` that match nothing. */
  unmatched: string[];
}

/** `paths` are those of all files and records. `site` is the folder as it was named. */
export function withheldIn(
  site: string | undefined,
  paths: readonly string[],
  { exclude = [], keep = [] }: Pick<Config, "exclude" | "keep">,
): Withheld {
  const matchers = exclude.map((pattern) => matcherOf(pattern, paths, site));
  const rules = [
    { reason: "excluded", closes: (path: string) => matchers.some((matches) => matches?.(path)) },
    ...[
      // Jekyll's.
      { kind: "draft", reason: "draft", closes: (path: string) => /(^|\/)_drafts\//.test(path) } as const,
      ...(site ? closuresOf(site) : []),
    ].filter(({ kind }) => !keep.includes(kind)),
  ];
  return {
    reasonFor: (path) => rules.find(({ closes }) => closes(path))?.reason,
    unmatched: exclude.filter((_, at) => !matchers[at]),
  };
}
